# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""--exec, of trapguard events and trapguard listen."""

import json
from pathlib import Path

import pytest

from harness import Topology, fat_tree, wait_for
from harness.errors import LISTENER
from harness.process import Log
from steps import flood

pytestmark = pytest.mark.expect_errors(LISTENER)


def listen(fabric, *options):
    listener = fabric.spawn("host2-0", "trapguard", "listen", *options)
    listener.stderr.wait("subscribed at")
    return listener


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_report_goes_to_standard_input_without_the_simulator(make_fabric):
    name = "$(touch oops)';`id`"
    fabric = make_fabric(Topology(fat_tree().text.replace("leaf1", name)))
    fabric.start_sm()
    listener = listen(fabric, "--count", 1, "--exec", 'cat >got; echo "[$LD_PRELOAD]"')
    fabric.trap(fabric.port(name, 5))
    assert listener.wait() == 0
    assert json.loads((fabric.folder / "got").read_text())["name"] == name
    assert not (fabric.folder / "oops").exists()
    assert len(listener.stdout.lines()) == 1
    assert "umad2sim" not in listener.stderr.lines(r"^\[")[0]


def test_hanging_command_holds_up_neither_reports_nor_the_exit(fabric):
    sm = fabric.start_sm()
    listener = listen(fabric, "--exec-timeout", "1h", "--exec", "sleep 600 & echo $! >pid; wait")
    fabric.trap(fabric.port("leaf1", 5))
    pid = Log(fabric.folder / "pid").wait("")[0]
    for number in (1, 2, 3):
        fabric.trap(fabric.port("leaf1", number))
    wait_for(lambda: sm.ask("subscribers")[0]["answered"] == 4, "four answers")
    listener.stdout.wait("", 4)
    assert is_running(pid)
    assert listener.stop() == 0
    assert listener.stderr.lines("not run for 3 events")
    wait_for(lambda: not is_running(pid), "the command's child to be killed")


def test_failures_and_time_outs_are_told_and_the_rest_go_on(fabric):
    sm = fabric.start_sm()
    for name in ("leaf1", "leaf2"):
        flood(fabric, fabric.port(name, 5), 11)
    wait_for(lambda: sm.cli("events").stdout.count("  noisy ") == 2, "two events")
    for options, message in ((["exit 7"], "failed with status 7"),
                             (["sleep 600", "--exec-timeout", "50ms"], "killed after 50ms")):
        result = sm.cli("events", "--event", "noisy", "--exec", *options, check=False)
        assert (result.returncode, result.stderr.count(message)) == (1, 2)
    result = sm.cli("events", "--exec", "cat", "--exec-text")
    assert result.stderr == result.stdout != ""


def test_follow_runs_nothing_for_the_past(fabric):
    sm = fabric.start_sm()
    sm.ask("mute", port="leaf1/5", seconds=60)
    follower = fabric.spawn("host1-0", "trapguard", "events", "--socket", sm.socket, "--follow",
                            "--exec", "cat", env={"LD_PRELOAD": ""})

    def mute_is_seen():
        sm.ask("mute", port="leaf2/5", seconds=60)
        return follower.stderr.lines()

    first = json.loads(wait_for(mute_is_seen, "a command to run")[0])
    assert (first["version"], first["event"], first["name"]) == (1, "mute", "leaf2")
    assert follower.stop() == 0
