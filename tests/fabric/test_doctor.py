# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard doctor names each cause. Every test names its OpenSM, or sees no other."""

import json
import os
import re
import shutil
import subprocess

import pytest

from harness.paths import PLUGIN_DIRS, TRAPGUARD, program

PLUGIN = PLUGIN_DIRS[0] / "libtrapguard.so"
INSTALLED = "libtrapguard.so" in subprocess.run(
    [program("ldconfig"), "-p"], capture_output=True, text=True, check=False).stdout

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
not_installed = pytest.mark.skipif(INSTALLED, reason="the loader finds an installed plugin")


def run(*arguments, folder="/nonexistent", before=(), command=TRAPGUARD, **env):
    return subprocess.run(
        list(map(str, [*before, command, *arguments])), capture_output=True, text=True, timeout=120,
        env={**os.environ, "TRAPGUARD_RUN_DIR": str(folder), "TRAPGUARD_SOCKET": "", **env})


def doctor(*arguments, **how):
    result = run("doctor", "--json", *arguments, **how)
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    assert all(each["advice"] for each in report["findings"] if each["result"] != "ok")
    return report


def found(report, result="problem"):
    return {each["check"]: f"{each['message']} / {each['advice']}"
            for each in report["findings"] if each["result"] == result and each["check"] != "perfmgr"}


def only(report, check, result="problem"):
    findings = found(report, result)
    assert list(findings) == [check], report
    return findings[check]


def start_with(fabric, library, path="../lib"):
    """Starts an OpenSM whose search path is one folder, relative to its own, with this in it."""
    (fabric.folder / "lib").mkdir()
    if library is not None:
        (fabric.folder / "lib" / PLUGIN.name).write_bytes(library)
    sm = fabric.start_sm(env={"LD_LIBRARY_PATH": path}, wait=False)
    sm.wait_master()
    return sm


@pytest.mark.parametrize("daemon", [False, True])
def test_all_is_well(fabric, daemon):
    sm = fabric.start_sm(daemon=daemon, conf={"perfmgr": True})
    for choice in (["--pid", sm.pid], ["--socket", sm.socket]):
        report = doctor(*choice)
        assert report["ok"] and {each["result"] for each in report["findings"]} == {"ok"}
        assert [report[key] for key in ("pid", "config_file", "library", "socket")] == [
            sm.pid, str(sm.conf_path), str(PLUGIN), str(sm.socket)]
    assert sm.cli("doctor").stdout.endswith("running in the master SM.\n")


def test_not_named_and_then_not_restarted(fabric):
    sm = fabric.start_sm(plugins=())
    assert "event_plugin_name trapguard" in only(doctor("--pid", sm.pid), "config")
    text = run("doctor", "--pid", sm.pid).stdout
    assert re.search(r"^problem +\S+ does not name the plugin\n +to do: write", text, re.MULTILINE)
    sm.reconfigure(event_plugin_name="trapguard")
    assert f"{sm.conf_path} changed after" in only(doctor("--pid", sm.pid), "plugin")


@pytest.mark.parametrize("words", ["--config {}", "--config={}", "-conf {}", "-F{}", "-eF {}"])
def test_reads_the_file_that_opensm_reads(fabric, words):
    other = fabric.folder / "other.conf"
    other.write_text(f"event_plugin_name trapguard\r\nforce_log_flush TRUE\n"
                     f"dump_files_dir {fabric.folder}\n")
    sm = fabric.start_sm(plugins=(), arguments=words.format("../other.conf").split())
    report = doctor("--pid", sm.pid)
    assert report["ok"] and other.samefile(report["config_file"])
    report = doctor("--pid", sm.pid, "--config", sm.conf_path)
    assert report["ok"] and "gone after a restart" in only(report, "config", "warning")


def test_options_that_are_wrong_or_not_in_force(fabric):
    sm = fabric.start_sm()
    sm.set_options(report_rat=5)
    assert "report_rat" in only(doctor("--pid", sm.pid), "options", "warning")
    sm.set_options(report_rate=5)
    assert "trapguard reload" in only(doctor("--pid", sm.pid), "options", "warning")
    sm.cli("reload")
    assert not found(doctor("--pid", sm.pid), "warning")


@pytest.mark.parametrize("engines, in_file, running", [
    ("dnup,minhop", None, None),
    ("ar_updn", "'ar_updn'", "minhop routes the fabric, in place of ar_updn"),
    ("dnup,ar_updn,no_fallback", "'ar_updn'", None),
    ("no_fallback,torus-2QoS,dnup", None, "dnup routes the fabric, in place of torus-2QoS")])
def test_routing_engine(fabric, engines, in_file, running):
    fabric.expect_errors("ERR 4E11")  # torus-2QoS has no file of its own
    sm = fabric.start_sm(conf={"routing_engine": engines, "qos": "torus" in engines,
                               "torus_config": fabric.folder / "absent"})
    warnings = found(doctor("--pid", sm.pid), "warning")
    expected = {check: words for check, words in (("options", in_file), ("routing", running)) if words}
    assert warnings.keys() == expected.keys()
    assert all(words in warnings[check] for check, words in expected.items())


def test_routing_engine_on_the_command_line(fabric):
    sm = fabric.start_sm(conf={"routing_engine": "minhop"}, arguments=["-R", "dnup,ar_updn"])
    assert "no routing engine 'ar_updn'" in only(doctor("--pid", sm.pid), "routing", "warning")


def test_no_routing_engine_is_left(fabric):
    sm = fabric.start_sm(conf={"routing_engine": "ar_updn,no_fallback"}, wait=False)
    sm.wait_log("No routing engine able")
    warnings = found(doctor("--pid", sm.pid), "warning")
    assert "routes nothing" in warnings["options"] and "no engine routes" in warnings["routing"]


@not_installed
@pytest.mark.expect_errors("ERR 1000")
def test_not_on_the_path_and_then_installed_late(fabric):
    sm = start_with(fabric, None)
    assert sm.log.lines("Failed to open event plugin")
    report = doctor("--pid", sm.pid, LD_LIBRARY_PATH=str(PLUGIN.parent))  # ours is not OpenSM's
    assert "not on the loader's path" in only(report, "library")
    shutil.copy2(PLUGIN, fabric.folder / "lib")
    assert "libtrapguard.so changed after" in only(doctor("--pid", sm.pid), "plugin")


@pytest.mark.expect_errors("ERR 1000")
def test_built_for_another_version(fabric):
    ours = re.search(rb"OpenSM \d[^\0]*", PLUGIN.read_bytes())[0]
    other = ours[:7] + b"0" + ours[8:]
    sm = start_with(fabric, PLUGIN.read_bytes().replace(ours, other))
    assert sm.log.lines("version mismatch")
    assert f"built for {other.decode()}, and this is {ours.decode()}" in only(
        doctor("--pid", sm.pid), "version")


@pytest.mark.expect_errors("ERR 1000")
def test_damaged_library(fabric):
    assert "not an OpenSM plugin" in only(doctor("--pid", start_with(fabric, b"").pid), "version")


@pytest.mark.expect_errors("ERR 1000")
def test_library_that_the_loader_refuses(fabric):
    sm = start_with(fabric, PLUGIN.read_bytes().replace(b"osm_vendor_send\0", b"osm_vendor_sent\0"))
    assert sm.log.lines("undefined symbol")
    assert "has not loaded" in only(doctor("--pid", sm.pid), "plugin")


def test_upgraded_under_a_running_opensm(fabric):
    sm = start_with(fabric, PLUGIN.read_bytes())
    (fabric.folder / "lib" / PLUGIN.name).unlink()
    report = doctor("--pid", sm.pid)
    assert report["ok"] and "replaced or removed" in only(report, "library", "warning")


def test_standby_and_the_wrong_socket(fabric):
    master = fabric.start_sm("host0-0", conf={"sm_priority": 10})
    standby = fabric.start_sm("host2-3", conf={"sm_priority": 1}, wait=False)
    standby.wait_standby()
    report = doctor("--pid", standby.pid)
    assert report["ok"] and "standby" in found(report, "ok")["sm"]
    assert doctor("--pid", master.pid)["ok"]
    assert f"belongs to process {master.pid}" in only(
        doctor("--pid", standby.pid, "--socket", master.socket), "socket")
    assert f"socket is {master.socket}" in only(
        doctor("--pid", master.pid, "--socket", fabric.folder / "typo"), "socket")
    choices = only(doctor(), "opensm", "unknown").split()
    assert {str(master.pid), str(standby.pid), "--pid"} <= set(choices)


def test_stopped_and_then_dead(fabric):
    sm = fabric.start_sm()
    sm.freeze()
    assert "did not answer" in only(doctor("--pid", sm.pid, TRAPGUARD_TIMEOUT="200ms"), "socket")
    sm.kill()
    assert "is not running" in only(doctor("--pid", sm.pid), "opensm")
    assert "not opensm" in only(doctor("--pid", os.getpid()), "opensm")
    assert "trapguard doctor" in sm.cli("status", check=False).stderr
    assert "trapguard doctor" in run("ports", folder=sm.run_dir).stderr


@as_root
@pytest.mark.parametrize("options, advice", [
    ({}, "trapguard.socket_group=GROUP"), ({"socket_group": 4400}, "join group")])
def test_ordinary_user(fabric, options, advice):
    def as_user(groups):
        return doctor("--pid", sm.pid, folder=sm.run_dir, command=command,
                      before=[program("setpriv"), "--reuid=4321", "--regid=4321", groups])

    sm = fabric.start_sm(options=options)
    command = shutil.copy(TRAPGUARD, fabric.folder)  # the build tree may be closed to others
    for folder in (fabric.folder, sm.folder):
        folder.chmod(0o755)
    sm.conf_path.chmod(0o600)
    report = as_user("--clear-groups")
    assert advice in only(report, "socket")
    assert "could not read" in found(report, "unknown")["config"]
    assert INSTALLED or "LD_LIBRARY_PATH" in found(report, "unknown")["library"]
    assert as_user("--groups=4400")["ok"] == bool(options)


@as_root
def test_ordinary_user_finds_a_socket_named_by_guid(fabric):
    sm = fabric.start_sm(options={"socket": fabric.folder / "sm-{GUID}", "socket_group": 4400})
    socket, = fabric.folder.glob("sm-0x*")
    for path in (fabric.folder, sm.folder, sm.conf_path):
        path.chmod(0o755)
    report = doctor("--pid", sm.pid, command=shutil.copy(TRAPGUARD, fabric.folder),
                    before=[program("setpriv"), "--reuid=4321", "--regid=4321", "--groups=4400"])
    assert report["socket"] == str(socket)
    assert report["ok"]


def alone(script, *arguments):
    """The prefix of a command that sees no other process, and has its own mounts."""
    prefix = [program("unshare"), "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode:
        pytest.skip("no namespaces here")
    return [*prefix, "sh", "-ec", f'{script}; shift {len(arguments)}; exec "$@"', "sh", *arguments]


def test_not_running_or_not_installed(tmp_path):
    conf = tmp_path / "opensm.conf"
    problems = found(doctor("--config", conf, before=alone("true")))
    assert "is not running" in problems["opensm"] and "does not exist" in problems["config"]
    hidden = alone('mount --bind /dev/null "$1"', program("opensm"))
    assert "not installed" in found(doctor("--config", conf, before=hidden))["opensm"]


@not_installed
def test_found_through_the_loaders_cache(tmp_path):
    library = shutil.copy(PLUGIN, tmp_path)
    cached = alone('mount -t tmpfs none /var/cache; "$1" -X -C "$2/cache" "$2"; '
                   'mount --bind "$2/cache" /etc/ld.so.cache', program("ldconfig"), tmp_path)
    report = doctor(before=cached)
    assert report["library"] == library and "version" in found(report, "ok")


@not_installed
def test_says_that_the_library_is_in_our_libdir(tmp_path):
    libdir = re.search(r"nor in (\S+)", found(doctor(before=alone("true")))["library"])[1]
    if not os.path.isdir(libdir) or libdir.startswith(("/usr/lib", "/lib")):
        pytest.skip("libdir is missing, or is a default folder")
    shutil.copy(PLUGIN, tmp_path)
    report = doctor(before=alone('mount --bind "$1" "$2"', tmp_path, libdir))
    assert f"it is in {libdir} / name {libdir} in a file" in found(report)["library"]


@pytest.mark.parametrize("arguments", [["--pid", "0"], ["--pid", "12 13"], ["extra"]])
def test_usage(arguments):
    result = run("doctor", *arguments)
    assert (result.returncode, result.stdout) == (2, "") and arguments[-1] in result.stderr
