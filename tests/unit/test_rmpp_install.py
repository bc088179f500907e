# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""libibrmpp as a program outside this tree meets it: installed, and found by pkg-config."""

import os
import re
import subprocess
from pathlib import Path

import pytest

SRCDIR = Path(os.environ.get("TG_SRCDIR") or Path(__file__).parents[2])
BUILDDIR = Path(os.environ.get("TG_BUILDDIR") or SRCDIR / "build")
SUCCESS = r"50000 bytes in 250 segments, intact; [1-9]\d* of \d+ packets lost\n"


def run(*command, **variables):
    kept = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MFLAGS")}
    return subprocess.run(command, env={**kept, "LC_ALL": "C", **variables}, check=True, text=True,
                          stdout=subprocess.PIPE, timeout=300).stdout


def find(stage, name):
    [path] = stage.rglob(name)
    return path


def declared(stage):
    header = re.sub(r"/\*.*?\*/", "", find(stage, "ibrmpp.h").read_text(), flags=re.S)
    functions = set(re.findall(r"\b(ibrmpp_\w+)\(", header))
    assert "ibrmpp_segment" in functions
    return functions, set(re.findall(r"\bIBRMPP_\w\w+", header))


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """Without the other libraries, which libtool would relink under the tests that use them."""
    folder = tmp_path_factory.mktemp("stage")
    run("make", "-C", BUILDDIR, f"DESTDIR={folder}", "lib_LTLIBRARIES=rmpp/libibrmpp.la",
        "install-libLTLIBRARIES", "install-includeHEADERS", "install-pkgconfigDATA", "install-man",
        "install-dist_examplesDATA")
    return folder


def test_the_example_fetches_its_table_despite_loss():
    assert re.fullmatch(SUCCESS, run(BUILDDIR / "examples" / "rmpp-pair"))


def test_the_installed_example_builds_with_pkg_config(stage, tmp_path):
    flags = run("pkg-config", "--cflags", "--libs", "libibrmpp", PKG_CONFIG_PATH="",
                PKG_CONFIG_LIBDIR=str(find(stage, "libibrmpp.pc").parent),
                PKG_CONFIG_SYSROOT_DIR=str(stage), PKG_CONFIG_ALLOW_SYSTEM_CFLAGS="1",
                PKG_CONFIG_ALLOW_SYSTEM_LIBS="1").split()
    program = tmp_path / "rmpp-pair"
    run("cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-o", program,
        find(stage, "rmpp-pair.c"), *flags)
    output = run(program, LD_LIBRARY_PATH=str(find(stage, "libibrmpp.so.1").parent))
    assert re.fullmatch(SUCCESS, output)


def test_it_needs_only_libc_and_does_no_io(stage):
    library = find(stage, "libibrmpp.so.1")
    assert re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "-d", library)) == ["libc.so.6"]
    imported = set(re.findall(r" U ([a-z]\w+)", run("nm", "-D", library)))
    assert "free" in imported
    assert imported <= {"calloc", "malloc", "realloc", "free", "memcmp", "bcmp", "memcpy",
                        "memmove", "memset"}


def test_it_exports_its_header_with_versions_and_nothing_else(stage):
    listing = run("nm", "-D", "--defined-only", find(stage, "libibrmpp.so.1"))
    symbols = re.findall(r" [^A] (\S+)", listing)
    assert {re.sub(r"@@IBRMPP_[\d.]+$", "()", symbol) for symbol in symbols} == \
        {f"{name}()" for name in declared(stage)[0]}


def test_the_manual_covers_the_header(stage):
    functions, constants = declared(stage)
    assert functions | constants <= set(re.findall(r"\w+", find(stage, "ibrmpp.3").read_text()))
    for name in functions:
        assert find(stage, f"{name}.3").read_text() == ".so man3/ibrmpp.3\n"
