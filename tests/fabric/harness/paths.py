# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Where the build tree and the installed programs are."""

import glob
import os
import shutil
from pathlib import Path

SRCDIR = Path(os.environ.get("TG_SRCDIR") or Path(__file__).parents[3]).resolve()
BUILDDIR = Path(os.environ.get("TG_BUILDDIR") or
                (SRCDIR if (SRCDIR / "config.status").exists() else SRCDIR / "build")).resolve()
TRAPGUARD = BUILDDIR / "tools" / "trapguard"
TEST_LIBS = BUILDDIR / "tests" / "fabric" / ".libs"  # built by `make check`
PLUGIN_DIRS = [BUILDDIR / "plugin" / ".libs", TEST_LIBS]
SIM_FIXES = TEST_LIBS / "libsim-fixes.so"
IBSIM_RMPP = BUILDDIR / "sim" / "ibsim-rmpp"
RMPP_LAYER = IBSIM_RMPP.parent / ".libs" / "libibsim-rmpp.so"
# Set for a sanitized build, whose libraries load only into a program that has this first.
SANITIZER_RUNTIME = os.environ.get("TG_SANITIZER_RUNTIME", "")


def program(name: str) -> str:
    """Finds a program, in sbin too, which is not on an ordinary user's path."""
    if name == "trapguard":
        return str(TRAPGUARD)
    found = shutil.which(name, path=os.environ.get("PATH", os.defpath) + ":/usr/sbin:/sbin")
    if not found:
        raise FileNotFoundError(
            f"{name} not found: the fabric tests need opensm, ibsim-utils and infiniband-diags")
    return found


def umad2sim() -> str:
    for pattern in ("/usr/lib/*/umad2sim", "/usr/lib*/umad2sim", "/usr/local/lib*/umad2sim"):
        for path in glob.glob(f"{pattern}/libumad2sim.so"):
            return path
    raise FileNotFoundError("libumad2sim.so not found: install libumad2sim0")
