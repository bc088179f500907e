# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard status, ports, subscribers and events."""

import json
import os
import pwd
import re
import signal
import time

import pytest

from harness import wait_for
from harness.paths import TRAPGUARD
from links import sweep, wait_status
from steps import NO_REMINDERS, POLICY_ON, flood, wait_active, wait_disabled


def nagios(sm, *options):
    result = sm.cli("status", "--nagios", *options, check=False)
    assert result.stdout.count("\n") == 1
    assert result.stdout.count("|") == (result.returncode != 3)
    return result.returncode, result.stdout


def ports(sm, *options):
    table = json.loads(sm.cli("ports", "--json", *options).stdout)
    assert table["version"] == 1
    return [(row["name"], row["port"], row["state"]) for row in table["ports"]]


def events(sm, *options, **keys):
    return [json.loads(line)
            for line in sm.cli("events", "--json", *options, **keys).stdout.splitlines()]


def test_status_follows_the_worst_unmuted_port(fabric):
    sm = fabric.start_sm(conf=POLICY_ON, options={"dry_run": "true"})
    assert nagios(sm)[0] == 0
    assert sm.cli("status").stdout.startswith("OK - no port needs attention\n")
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 11)
    code, line = nagios(sm)
    assert code == 1 and line.startswith("TRAPGUARD WARNING - 1 noisy; worst: leaf1/5 <-> spine")
    assert " noisy=1;0;;0 " in line and " traps=11c " in line
    flood(fabric, port, 250)
    wait_for(lambda: nagios(sm)[0] == 2, "CRITICAL")
    assert re.search(r"^held .*dry", sm.cli("ports").stdout, re.MULTILINE)
    status = json.loads(sm.cli("status", "--json").stdout)
    assert (status["version"], status["traps"]["received"]) == (1, 261)

    sm.ask("mute", port="leaf1/5", seconds=600)
    code, line = nagios(sm)
    assert code == 0 and "1 muted" in line
    assert "muted until" in sm.cli("ports", "--state", "muted").stdout
    sm.close()
    code, line = nagios(sm)
    assert code == 3 and line.startswith("TRAPGUARD UNKNOWN - ")
    assert sm.cli("status", check=False).returncode == 1


def row_of(sm, port, *options):
    [row] = re.findall(rf"^\w+ +{port} .*", sm.cli("ports", *options).stdout, re.MULTILINE)
    return row


def test_a_cable_counts_once_and_either_end_mutes_it(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    port = fabric.port("leaf1", 2)
    far = fabric.peer(port)
    for end in (far, port):
        flood(fabric, end, 11)
    assert sm.cli("status").stdout.startswith("WARNING - 1 noisy; ")
    assert re.search(r"WARNING - 1 noisy; .* noisy=2;", nagios(sm)[1])

    sm.cli("disable", "leaf1/2")
    code, line = nagios(sm)
    assert code == 2 and "CRITICAL - 1 disabled; " in line and " disabled=1;" in line
    text = sm.cli("status").stdout
    assert re.search(r"^Cables +1 disabled, .*\nPorts +2 disabled, ", text, re.MULTILINE)

    sm.cli("mute", f"{far.node.name}/{far.number}", "1h")
    code, line = nagios(sm)
    assert code == 0 and ", 1 muted |" in line and " disabled=0;" in line and " muted=1;" in line


def test_the_end_that_is_off_and_the_notes_are_shown(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    port = fabric.port("host1-1")
    off = fabric.peer(port)
    flood(fabric, port, 251)
    wait_disabled(fabric, off)
    sm.wait_log("trapguard: disabled")
    sm.cli("disable", "host1-1/1", "--note", "ticket\t42")
    sm.cli("mute", "host1-1/1", "1h", "--note", "cable on order")
    sm.cli("disable", "leaf2/2", "--note", "spare")

    signed = rf"\({pwd.getpwuid(os.geteuid()).pw_name}, [\d :-]+\)"
    notes = (rf'off at {off.node.name}/{off.number}, muted until [\d :-]+: "cable on order" '
             rf'{signed}, over 250 traps in a run: "ticket\?42" {signed}')
    assert re.search(f"{notes}$", row_of(sm, "host1-1/1"))
    assert re.search(notes, sm.cli("explain", "host1-1/1", "-i", "10ms").stdout)
    assert re.search(rf'  off at leaf2/2, ordered: "spare" {signed}$', row_of(sm, "leaf2/2"))
    assert f"off at {off.node.port_guid:#018x}/{off.number}," in sm.cli("ports", "-g").stdout


@pytest.mark.expect_errors("ERR 3113: .*IB_TIMEOUT")  # of the silent switch
def test_a_disable_that_fails_says_why_and_stays_pending(fabric):
    sm = fabric.start_sm(conf={"transaction_timeout": 20})
    fabric.sim.silence("leaf1")
    result = sm.cli("disable", "leaf1/2", "--json", check=False, env={"TRAPGUARD_TIMEOUT": "1h"})
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["confirmed"]) == (1, False)
    assert f"{answer['port']['failure']}\n  The disable stays pending" in result.stderr
    assert re.search(r"disable pending: the port (cannot be reached|has left)",
                     row_of(sm, "leaf1/2"))

    fabric.sim.silence("leaf1", False)
    wait_disabled(fabric, fabric.port("leaf1", 2))


@pytest.mark.parametrize("forget", [False, True], ids=["kept", "forgotten"])
def test_release_of_a_port_that_has_left(fabric, forget):
    sm = fabric.start_sm()
    port = fabric.port("leaf1", 2)
    uplinks = {("leaf1", n): fabric.topology.peers["leaf1", n] for n in (5, 6, 7, 8)
               if ("leaf1", n) in fabric.topology.peers}
    sm.cli("disable", "leaf1/2")
    for end in uplinks:
        fabric.sim.unplug(end)
    sm.wait_log("Removed port .* of node:leaf1")
    sweep(sm)

    result = sm.cli("release", "leaf1/2", check=False, env={"TRAPGUARD_TIMEOUT": "1h"})
    assert result.returncode == 1 and "has left the subnet" in result.stderr
    assert "pending until the port answers" in result.stderr and "--forget" in result.stderr
    assert "release pending: the port has left the subnet, off at leaf1/2" in row_of(sm, "leaf1/2")
    if forget:
        assert "its record is deleted" in sm.cli("release", "--forget", "leaf1/2").stdout
        assert not ports(sm, "--state", "disabled") and "pending" not in sm.cli("ports").stdout
        assert fabric.sim.port_state(port).disabled
    else:
        for ends in uplinks.items():
            fabric.sim.plug(*ends)
        wait_active(fabric, port)


def test_standby_is_said_to_be_one(fabric):
    fabric.start_sm(conf={"sm_priority": 5})
    standby = fabric.start_sm("host2-0", wait=False)
    standby.wait_standby()
    code, line = nagios(standby)
    assert code == 0 and "standby" in line


def test_ports_worst_first_and_by_cable(fabric):
    sm = fabric.start_sm(options=NO_REMINDERS)
    wait_status(sm, "OK")
    assert (ports(sm), sm.cli("ports").stdout) == ([], "No cable is known to be bad.\n")
    worst = fabric.port("leaf1", 5)
    far = fabric.peer(worst)
    for port, count in ((far, 1), (fabric.port("leaf2", 5), 12), (worst, 30)):
        flood(fabric, port, count)
    noisy = [("leaf1", 5, "noisy"), ("leaf2", 5, "noisy")]
    assert [row[:2] for row in ports(sm)] == [("leaf1", 5), ("leaf2", 5),
                                              (far.node.name, far.number)]
    assert ports(sm, "--state", "Held, NOISY") == noisy
    assert ports(sm, "--limit", 1) == noisy[:1]
    _, first, second = sm.cli("ports").stdout.splitlines()
    assert first.split()[:3] == ["noisy", "leaf1/5", f"{far.node.name}/{far.number}"]
    assert "30 traps (129) and 1 trap (129) from the peer" in first and "leaf2/5" in second
    assert f"{worst.node.port_guid:#018x}/5" in sm.cli("ports", "--guids").stdout


def test_names_stay_text_and_columns_stay_aligned(fabric):
    sm = fabric.start_sm()
    port = fabric.port("leaf1", 5)
    names = fabric.folder / "names"
    names.write_text(f'{port.node.guid:#x} "\u6f22\u5b57|\x1b[2J\u202e"\n', encoding="utf-8")
    flood(fabric, port, 11)
    wait_for(lambda: events(sm, "--event", "noisy"), "the event")
    table, *others = (sm.cli(command, "--node-name-map", names).stdout
                      for command in ("ports", "events", "status"))
    for text in (table, *others, nagios(sm, "--node-name-map", names)[1]):
        assert "[2J" in text and not {"\x1b", "\u202e"} & set(text)
    title, row = table.splitlines()
    assert row.index("spine") + 2 == title.index("PEER")


def test_subscribers(fabric):
    sm = fabric.start_sm(options={"report_timeout": "100ms"})
    assert sm.cli("subscribers").stdout.startswith("Nobody")
    fabric.subscriber("host1-0")
    fabric.subscriber("host2-0", silent=True)
    fabric.trap(fabric.port("leaf1", 5))
    wait_for(lambda: [(row["name"], row["state"], row["answered"]) for row in
                      json.loads(sm.cli("subscribers", "--json").stdout)["subscribers"]] ==
             [("host2-0", "silent", 0), ("host1-0", "live", 1)], "the silent one to come first")
    title, _, live = (line.split() for line in sm.cli("subscribers").stdout.splitlines())
    assert {("PORT", "host1-0/1"), ("ANSWERED", "1"), ("FAILED", "0")} <= set(zip(title, live))


def test_events_are_chosen(fabric):
    sm = fabric.start_sm()
    for name in ("leaf1", "leaf2"):
        flood(fabric, fabric.port(name, 5), 11)
    wait_for(lambda: len(events(sm, "--event", "noisy")) == 2, "two events")
    assert {(e["version"], e["name"]) for e in events(sm, "--port", "leaf2/5")} == {(1, "leaf2")}
    assert re.search(r"^[\d-]{10} [\d:]{8}  noisy +leaf1/5 <-> spine\d/\d: .*LID \d+, 129:",
                     sm.cli("events").stdout, re.MULTILINE)
    an_hour_ago = time.strftime("%Y-%m-%d %H:%M", time.gmtime(time.time() - 3600))
    for since, zone, any_left in (
            ("10m", "UTC0", True), ("2 hours ago", "UTC0", True), ("yesterday", "UTC0", True),
            ("@0", "UTC0", True), ("2001-02-03", "UTC0", True), ("now", "UTC0", False),
            ("2099-01-01T3:00", "UTC0", False), (an_hour_ago[-5:], "UTC0", True),
            (an_hour_ago, "UTC0", True), (an_hour_ago, "WEST5", False),
            (an_hour_ago + ":00.5Z", "WEST5", True), (an_hour_ago + " -05:00", "UTC0", False)):
        found = events(sm, "--event", "noisy", "--since", since, env={"TZ": zone})
        assert bool(found) == any_left, (since, zone)


def test_follow_outlives_the_sm_and_ends_quietly(fabric):
    sm = fabric.start_sm()
    follower = fabric.spawn("host1-0", "trapguard", "events", "-f", "--socket", sm.socket,
                            env={"LD_PRELOAD": ""})
    piped = fabric.spawn("host1-0", "bash", "-o", "pipefail", "-c",
                         '"$0" events -f --socket "$1" | head -1', TRAPGUARD, sm.socket,
                         env={"LD_PRELOAD": ""})
    assert (piped.wait(), piped.stderr.text()) == (0, "")
    follower.stdout.wait("started")
    flood(fabric, fabric.port("leaf1", 5), 11)
    follower.stdout.wait(" noisy ")
    assert (len(follower.stdout.lines("started")), follower.stderr.text()) == (1, "")
    sm.close()
    follower.stderr.wait("lost the plugin")
    fabric.start_sm(options={"socket": sm.socket})
    follower.stdout.wait("started", 2)
    assert follower.stop(signal.SIGINT) == 0


@pytest.mark.parametrize("arguments, message", [
    (["ports", "--state", "loud"], "quiet, active, noisy"),
    (["ports", "--csv", "--json"], "not both"),
    (["ports", "--limit", "0"], "--limit"),
    (["events", "--since", "2026-13-01"], "--since"),
    (["events", "--since", ""], "--since"),
    (["events", "--event", "nosy"], "noisy"),
    (["events", "--exec-text"], "need --exec"),
    (["listen", "--exec", " "], "a shell command"),
    (["top", "--interval", "1ms"], "50ms"),
])
def test_mistakes(fabric, arguments, message):
    result = fabric.run("host1-0", "trapguard", *arguments, check=False)
    assert result.returncode == 2 and message in result.stderr
