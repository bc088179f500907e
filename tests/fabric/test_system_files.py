# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The systemd units, the logrotate file and the manual, as `make install` leaves them."""

import gzip
import json
import os
import re
import shutil
import subprocess

import pytest

from harness import Log
from harness.paths import BUILDDIR, SRCDIR, TRAPGUARD

PATH = os.environ.get("PATH", os.defpath) + ":/usr/sbin:/sbin"
UNITS = [f"trapguard-{name}.service" for name in ("listen", "events", "watch")]


def needs(tool, package):
    return pytest.mark.skipif(not shutil.which(tool, path=PATH),
                              reason=f"needs {tool}, of the package {package}")


def run(*command):
    """Returns all that it printed."""
    kept = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MFLAGS")}
    result = subprocess.run(command, env={**kept, "PATH": PATH}, text=True, timeout=300,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout
    return result.stdout


def find(stage, pattern):
    [path] = stage.rglob(pattern)
    return path


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    run("make", "-C", BUILDDIR, f"DESTDIR={folder}", "install-logrotateDATA", "install-man",
        "install-bashcompletionDATA", "install-dist_docDATA",
        *(f"config/{name}" for name in UNITS))
    return folder


@pytest.fixture(params=UNITS)
def unit(stage, tmp_path, request):
    """With the built command in place of the installed one, since systemd looks for it."""
    name = request.param
    text, count = re.subn(r"(?m)^(Exec\w+)=/\S+/trapguard ", rf"\1={TRAPGUARD} ",
                          (BUILDDIR / "config" / name).read_text())
    assert count == text.count("\nExec") > 0 and not re.search(r"@\w+@|\$\{", text)
    path = tmp_path / name
    path.write_text(text)
    return path


@needs("systemd-analyze", "systemd")
def test_systemd_accepts_the_unit(unit):
    # An unknown key is only a warning.
    assert unit.name not in run("systemd-analyze", "verify", "--man=no", unit)


@needs("systemd-analyze", "systemd")
def test_the_unit_is_hardened_and_keeps_what_it_needs(unit):
    if "--offline" not in run("systemd-analyze", "--help"):
        pytest.skip("needs systemd 250")
    report = run("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)
    assert not re.search(r"(?m)^(PrivateNetwork|DynamicUser|User)=", unit.read_text())
    if "events" in unit.name:
        assert "/run/trapguard" not in unit.read_text()
    else:
        assert "char-infiniband_mad:rw" in report and "PrivateDevices" not in unit.read_text()


def test_the_unit_of_watch_reloads_its_own_socket_and_leaves_the_plugins(stage, fabric):
    lines = (BUILDDIR / "config" / "trapguard-watch.service").read_text().splitlines()
    assert {"StateDirectory=trapguard", "RuntimeDirectory=trapguard",
            "RuntimeDirectoryPreserve=yes"} <= set(lines)
    settings = dict(line.split("=", 1) for line in lines if re.match(r"\w+=", line))
    assert "/run/trapguard" not in settings["InaccessiblePaths"]

    sm = fabric.start_sm()
    watch = fabric.start_watch("host0-1")
    variable = settings["Environment"].replace("/run/trapguard", str(watch.socket.parent))
    run("env", variable, TRAPGUARD, *settings["ExecReload"].split()[1:])
    assert [any(event["event"] == "reload" for event in server.ask("events"))
            for server in (watch, sm)] == [True, False]


@pytest.mark.parametrize("script", ["debian/trapguard-tools.prerm", "packaging/trapguard.spec"])
def test_removing_a_package_stops_every_unit(script):
    assert set(re.findall(r"trapguard-\w+\.service", (SRCDIR / script).read_text())) == set(UNITS)


@needs("logrotate", "logrotate")
def test_logrotate_loses_no_event(stage, fabric, tmp_path):
    journal, conf = tmp_path / "trapguard.jsonl", tmp_path / "logrotate.conf"
    conf.write_text(find(stage, "logrotate.d/trapguard").read_text()
                    .replace("/var/log", str(tmp_path)))
    conf.chmod(0o644)

    def rotate():
        assert run("logrotate", "--force", "--state", tmp_path / "state", conf) == ""

    def mute(note):
        sm.ask("mute", port="leaf2/1", seconds=60, note=note)
        Log(journal).wait(note)

    rotate()
    sm = fabric.start_sm(options={"journal": journal})
    own = tmp_path / "trapguard.jsonl.1"
    own.write_text("the plugin's own")
    mute("first")
    rotate()
    oldest = find(tmp_path, "trapguard.jsonl-*").rename(f"{journal}-20200101")
    mute("second")
    rotate()
    mute("third")
    parts = [gzip.decompress(find(tmp_path, f"{oldest.name}.gz").read_bytes()).decode(),
             find(tmp_path, "trapguard.jsonl-*[0-9]").read_text(), journal.read_text()]
    assert [note in part for note, part in zip(["first", "second", "third"], parts)] == [True] * 3
    assert [json.loads(line)["number"] for line in "".join(parts).splitlines()] == \
        [event["number"] for event in sm.ask("events")]
    assert own.read_text() == "the plugin's own"


def test_completion_and_docs_are_installed(stage):
    assert "complete -F" in find(stage, "bash-completion/completions/trapguard").read_text()
    assert {path.name for path in stage.rglob("*.md")} >= \
        {"runbook.md", *(path.name for path in SRCDIR.glob("docs/*.md"))}


def test_each_function_of_the_transport_leads_to_its_page(stage):
    functions = re.findall(r"(ibrmpp_umad_\w+);", find(SRCDIR / "rmpp" / "umad", "*.map").read_text())
    assert "ibrmpp_umad_open" in functions
    for name in functions:
        assert find(stage, f"{name}.3").read_text() == ".so man3/ibrmpp-umad.3\n"
        assert re.search(rf"(?m)^\.Nm {name}\b", find(stage, "ibrmpp-umad.3").read_text())


def test_references_between_the_pages_lead_somewhere(stage):
    for page in SRCDIR.glob("man/*.[1-8]"):
        for name, section in re.findall(r"(?m)^\.Xr (\S*(?:trapguard|rmpp)\S*) (\d)",
                                        page.read_text()):
            assert list(stage.rglob(f"{name}.{section}")), f"{page.name} refers to {name}({section})"


def test_the_manual_says_which_options_need_a_restart(stage):
    source = (SRCDIR / "service" / "control" / "reload.c").read_text()
    fixed = re.findall(r'"(\w+)"', re.search(r"fixed_keys\[\] = \{(.*?)\}", source, re.S)[1])
    entries = find(stage, "trapguard-options.5").read_text().split("\n.It Cm trapguard.")[1:]
    assert "socket" in fixed
    assert {entry.split()[0] for entry in entries if "A change needs a restart." in entry} == \
        set(fixed)
