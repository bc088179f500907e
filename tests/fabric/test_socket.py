# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The socket: finding it, who may use it, and clients that misbehave."""

import json
import os
import signal
import subprocess
import sys

import pytest

from harness.paths import TRAPGUARD, program

FOLLOW = b'{"version":1,"command":"events","follow":true}\n'
MUTE = '{"version":1,"command":"mute","port":"leaf1/2","seconds":1}\n'


def reload_in(folder):
    return subprocess.run([TRAPGUARD, "reload"], capture_output=True, text=True, timeout=60,
                          env={**os.environ, "TRAPGUARD_RUN_DIR": str(folder),
                               "TRAPGUARD_SOCKET": ""})


def send(fabric, sm, data):
    client = fabric.enter_context(sm.connect())
    client.sendall(data)
    return map(json.loads, fabric.enter_context(client.makefile("rb")))


def test_found_by_default_among_several_and_stale_ones(make_fabric):
    first = make_fabric().start_sm()
    env = {"TRAPGUARD_RUN_DIR": str(first.run_dir)}
    assert first.socket.stat().st_mode & 0o777 == 0o600
    second = make_fabric().start_sm(env=env)
    error = reload_in(first.run_dir).stderr
    assert f"opensm.sock (pid {first.pid})" in error
    assert f"opensm-2.sock (pid {second.pid})" in error

    first.kill()
    assert reload_in(first.run_dir).returncode == 0
    assert "no longer running" in first.cli("reload", check=False).stderr
    third = make_fabric().start_sm(env=env)
    assert third.ask("status")[0]["pid"] == third.pid
    second.close()
    third.close()
    assert not list(first.run_dir.iterdir())
    assert "no live socket" in reload_in(first.run_dir).stderr


def test_named_path_is_never_taken_from_another(make_fabric):
    fabric = make_fabric()
    path, file = fabric.folder / "new" / "s", fabric.folder / "precious"
    file.write_text("kept")
    owner = fabric.start_sm(options={"socket": path})
    for taken, message in [(path, "another process"), (file, "not a socket")]:
        sm = make_fabric().start_sm(options={"socket": taken})
        assert sm.log.lines(message) and reload_in(sm.run_dir).returncode == 0
        sm.close()
    assert owner.ask("status")[0]["pid"] == owner.pid and file.read_text() == "kept"


def test_stopped_sm_times_out_and_forgets_the_order(fabric):
    sm = fabric.start_sm()
    sm.freeze()
    result = sm.cli("disable", "leaf1/2", check=False, env={"TRAPGUARD_TIMEOUT": "200ms"})
    sm.send_signal(signal.SIGCONT)
    assert result.returncode == 1 and "did not answer" in result.stderr
    assert "disable" not in [event["event"] for event in sm.ask("events")]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_other_users(fabric):
    def mute_as(*groups):
        script = ("import socket,sys; s=socket.socket(socket.AF_UNIX); s.connect(sys.argv[1])\n"
                  "try: s.send(sys.argv[2].encode())\nexcept OSError: pass\nprint(s.recv(4096))")
        result = subprocess.run([program("setpriv"), "--reuid=4321", *groups, sys.executable, "-Ic",
                                 script, sm.socket, MUTE], capture_output=True, text=True,
                                timeout=60)
        return result.stdout + result.stderr

    sm = fabric.start_sm(options={"socket_group": 4400})
    for folder in (fabric.folder, sm.folder):
        folder.chmod(0o755)
    assert "muted_until" in mute_as("--regid=4400", "--clear-groups")
    assert "muted_until" in mute_as("--regid=4321", "--groups=7,4400")
    assert "PermissionError" in mute_as("--regid=4321", "--clear-groups")
    sm.socket.chmod(0o666)
    assert "permission denied" in mute_as("--regid=4321", "--groups=7")
    assert [event["uid"] for event in sm.ask("events") if event["event"] == "mute"] == [4321] * 2


def test_unknown_group_leaves_it_closed(fabric):
    sm = fabric.start_sm(options={"socket_group": "no-such-group"})
    assert sm.log.lines("no such group") and sm.socket.stat().st_mode & 0o777 == 0o600


def test_bad_requests(fabric):
    sm = fabric.start_sm()
    for data, message in [(b"\n", "JSON object"), (b"\xff\x00{\n", "JSON object"),
                          (b"[" * 4000 + b"\n", "JSON object"), (b"x" * 70000, "65536 bytes"),
                          (b'{"version":2,"command":"status"}\n', "version")]:
        assert message in next(send(fabric, sm, data))["error"]
    for command, keys, message in [
            ("halt", {}, "command"), ("disable", {}, "port"), ("port", {"port": 5}, "port"),
            ("mute", {"port": "leaf1/2", "seconds": 1e300}, "seconds"),
            ("drain", {"ports": []}, "1 to 2048"), ("drain", {"ports": ["a"] * 2049}, "1 to 2048"),
            ("drain", {"ports": ["leaf1/5", 6]}, "must be a string"),
            ("drain", {"ports": ["leaf1/5", "leaf1/256"]}, "0 to 255"),
            ("drain", {"ports": ["leaf1/5"], "port": "leaf1/6"}, "either"),
            ("events", {"since": "now"}, "since"),
            ("release", {"port": "leaf1/2", "note": "x" * 161}, "note")]:
        assert message in sm.reply(command, **keys)[0]["error"]
    assert "drain" not in [event["event"] for event in sm.ask("events")]
    longest = b'{"version":1,"command":"status"}'.ljust(65534) + b"\r\n"
    assert next(send(fabric, sm, longest))["item"]["pid"] == sm.pid


def test_crowd_locks_nobody_out(fabric):
    sm = fabric.start_sm()
    followers = [send(fabric, sm, FOLLOW) for _ in range(32)]
    assert all(next(follower)["item"]["number"] == 1 for follower in followers)
    assert "following" in next(send(fabric, sm, FOLLOW))["error"]
    idle = [send(fabric, sm, b"{") for _ in range(80)]
    sm.cli("mute", "leaf1/2", "1m")
    assert "error" in next(idle[0])
    for follower in followers:
        assert any(line["item"]["event"] == "mute" for line in follower)
    sm.close()
    assert list(followers[0])[-1] == {"error": "OpenSM is exiting"}


def test_events_by_cable_and_time(fabric):
    sm = fabric.start_sm()
    for port in ("leaf1/2", "host1-1/1", "leaf1/3"):
        sm.ask("mute", port=port, seconds=1)
    assert [event["name"] for event in sm.ask("events", port="leaf1/2")] == ["leaf1", "host1-1"]
    assert sm.ask("events", since=1e300) == []


def test_slow_follower_is_told_what_it_missed(fabric):
    sm = fabric.start_sm()
    follower = send(fabric, sm, FOLLOW)
    count, missed = next(follower)["item"]["number"], 0
    for _ in range(12000):
        sm.ask("mute", port="leaf1/2", seconds=0)
    while count < 12000:
        event = next(follower)["item"]
        missed += event.get("missed", 0)
        count += event.get("missed", 1)
        assert event["number"] == count
    assert missed
