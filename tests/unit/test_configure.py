# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What configure tells someone who builds from the tarball."""

import os
import re
import subprocess
from pathlib import Path

import pytest

SRCDIR = Path(os.environ.get("TG_SRCDIR") or Path(__file__).parents[2])
BUILDDIR = Path(os.environ.get("TG_BUILDDIR") or SRCDIR / "build")
LIBRARIES = {"libglib2.0-dev", "libibmad-dev", "libibnetdisc-dev", "libibumad-dev",
             "libjansson-dev", "libncurses-dev", "libsmartcols-dev"}
NO_LIBRARIES = "PKG_CONFIG_LIBDIR=/nonexistent"


def run(folder, *command, status=0):
    result = subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"], "LC_ALL": "C"},
                            check=False, text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, timeout=900)
    assert result.returncode == status, result.stdout
    return result.stdout


def packages(output, installer="apt-get"):
    [line] = re.findall(rf"^  {installer} install (.*)", output, re.M)
    return set(line.split())


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist") / "trapguard"
    run(BUILDDIR, "make", "distdir", f"distdir={folder}")
    return folder


@pytest.fixture
def configure(source, tmp_path):
    return lambda *options, status=0: run(tmp_path, source / "configure", *options, status=status)


@pytest.fixture
def opensm(tmp_path):
    """The files by which configure knows an installed OpenSM."""
    files = {"include/infiniband/opensm/osm_version.h": '#define OSM_VERSION "OpenSM 9.8.7"\n',
             "include/infiniband/opensm/osm_config.h": "#define OSM_VENDOR_INTF_OPENIB 1\n",
             "lib64/libosmcomp.so": "", "sbin/opensm": "\0OpenSM 9.8.7\0"}
    for name, text in files.items():
        path = tmp_path / "osm" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "osm"


def test_one_run_names_every_missing_package(configure):
    output = configure(NO_LIBRARIES, "CC=/nonexistent", "--with-opensm=/nonexistent", status=1)
    assert packages(output) == LIBRARIES | {"gcc", "libc6-dev", "libcsv-dev", "libopensm-dev"}
    assert packages(output, "dnf") == {"gcc", "glibc-devel", "glib2-devel", "jansson-devel",
                                       "libcsv-devel", "libsmartcols-devel", "ncurses-devel",
                                       "opensm-devel", "rdma-core-devel"}


def test_pkg_config_is_named(configure, opensm):
    output = configure("PKG_CONFIG=/nonexistent", f"--with-opensm={opensm}", status=1)
    assert packages(output) == LIBRARIES | {"pkgconf"}


@pytest.mark.parametrize("name, what", [("osm_config.h", "headers"),
                                        ("libosmcomp.so", "libosmcomp")])
def test_the_systems_opensm_does_not_stand_in(configure, opensm, name, what):
    next(opensm.rglob(name)).unlink()
    output = configure(f"--with-opensm={opensm}", status=1)
    assert packages(output) == {"libopensm-dev"}
    assert re.search(rf"^  OpenSM's {what}.* {opensm}", output, re.M)


def test_an_opensm_for_another_transport_is_refused(configure, opensm):
    next(opensm.rglob("osm_config.h")).write_text("/* #undef OSM_VENDOR_INTF_OPENIB */\n")
    assert "not built for libibumad" in configure(f"--with-opensm={opensm}", status=1)


def test_another_prefix_gives_headers_library_and_run_path(configure, opensm, tmp_path):
    output = configure("--with-opensm=osm/", f"--libdir={opensm}/lib64")
    assert f"built for OpenSM 9.8.7, in {opensm}\n" in output
    assert "WARNING" not in output
    makefile = (tmp_path / "Makefile").read_text()
    assert f"\nOPENSM_CFLAGS = -isystem {opensm}/include/infiniband\n" in makefile
    assert f"\nOPENSM_LIBS = -L{opensm}/lib64 -Wl,-rpath,{opensm}/lib64 -losmcomp\n" in makefile


def test_it_warns_of_a_plugin_that_would_not_load(configure, opensm):
    (opensm / "sbin/opensm").write_text("\0OpenSM 9.8.70\0")
    output = configure("--no-create", f"--with-opensm={opensm}", "--prefix=/nonexistent")
    assert "WARNING: opensm will not find the plugin in /nonexistent/lib:" in output
    assert f"WARNING: {opensm}/sbin/opensm is not OpenSM 9.8.7" in output


@pytest.mark.parametrize("options, folder", [(["--prefix=/usr/"], "/etc"),
                                             (["--prefix=/usr", "--sysconfdir=/usr/etc"], "/usr/etc"),
                                             ([], "/usr/local/etc")])
def test_the_settings_of_usr_are_in_etc(configure, tmp_path, options, folder):
    configure("--disable-dependency-tracking", *options)
    run(tmp_path, "make", "config/trapguard-watch.service")
    unit = (tmp_path / "config/trapguard-watch.service").read_text()
    assert f"\nEnvironmentFile=-{folder}/default/trapguard-watch\n" in unit


def test_libibrmpp_alone_needs_no_other_library(configure, tmp_path):
    prefix = tmp_path / "prefix"
    configure("--disable-plugin", "PKG_CONFIG=/nonexistent", "CFLAGS=-O0", f"--prefix={prefix}")
    run(tmp_path, "make", "check", "install")
    names = {path.name for path in prefix.rglob("*") if not path.is_dir()}
    assert {"libibrmpp.so.1", "ibrmpp.h", "libibrmpp.pc", "ibrmpp.3"} <= names
    assert not [name for name in names if re.search("umad|ibsim|trapguard|opensm", name)]
    assert "would lack files" in run(tmp_path, "make", "dist", status=2)
