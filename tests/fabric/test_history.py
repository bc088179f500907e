# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What the history remembers of a real OpenSM's cables, across restarts."""

import json
import os
from datetime import datetime, timedelta

import pytest

from harness import Log, wait_for
from links import babble, disable, flap, name, sweep, wait_event, wait_row
from steps import NO_REMINDERS, POLICY_ON, flood, wait_active

HOST_LINK, UPLINK = ("leaf1", 2), ("leaf1", 5)


def report(sm, *argv):
    result = sm.cli("report", "--json", *argv, env={"OSM_CACHE_DIR": str(sm.folder)})
    return json.loads(result.stdout)["cables"]


def past_events(sm, *argv):
    return list(map(json.loads, sm.cli("events", "--json", *argv).stdout.splitlines()))


def history_of(sm):
    return next(sm.folder.glob("trapguard-0x*.history"))


def test_counts_are_exact_for_both_ends_and_add_up_across_restarts(fabric):
    sm = fabric.start_sm(options=NO_REMINDERS)
    port, other = fabric.port(*UPLINK), fabric.port("leaf2", 1)
    flood(fabric, port, 437)
    flood(fabric, port, 7, 131)
    flood(fabric, fabric.peer(port), 21, 130)
    flood(fabric, other, 3)
    worst, second = report(sm)
    assert (worst["name"], worst["port"], worst["causes"]) == (*UPLINK, ["traps"])
    assert worst["traps"] == {"129": 437, "130": 21, "131": 7}
    assert worst["peer"]["traps"] == {"129": 0, "130": 21, "131": 0}
    assert second["traps"] == {"129": 3, "130": 0, "131": 0}

    # The state file brings the noisy cable's counts back, and they must not count twice.
    flood(fabric, port, 6)
    sm = fabric.restart_sm(sm)
    flood(fabric, port, 50)
    flood(fabric, other, 1)
    sm.close()
    assert [cable["traps"]["129"] for cable in report(sm)] == [493, 4]


def test_counts_reach_the_disk_unasked(fabric):
    sm = fabric.start_sm(options=NO_REMINDERS)
    for total in 40, 80:
        flood(fabric, fabric.port(*HOST_LINK), 40)
        wait_for(lambda: [cable["traps"]["129"] for cable in report(
            sm, "--history", sm.folder)] == [total], f"{total} traps in the file")
    sm.kill()
    assert report(sm)[0]["traps"]["129"] == 80


def test_a_disable_a_repair_and_a_relapse(fabric):
    sm = fabric.start_sm(options=NO_REMINDERS, conf=POLICY_ON)
    babble(fabric, sm, HOST_LINK)
    cable, = report(sm)
    assert (cable["state"], cable["disables"], cable["relapsed"]) == ("disabled", 1, False)

    sm = fabric.restart_sm(sm, kill=True)
    assert report(sm)[0]["out_of_service"] > cable["out_of_service"]
    sm.cli("release", name(HOST_LINK), "--note", "reseated both plugs")
    wait_event(sm, "enabled")
    wait_active(fabric, HOST_LINK)
    sweep(sm)
    sm = fabric.restart_sm(sm)
    out = report(sm)[0]["out_of_service"]
    flood(fabric, fabric.port(*HOST_LINK), 11)
    wait_event(sm, "noisy")
    cable, = report(sm)
    assert (cable["state"], cable["disables"], cable["repairs"], cable["relapsed"]) == (
        "in use", 1, 1, True)
    assert (cable["traps"]["129"], cable["out_of_service"]) == (262, out)

    def explain(*argv):
        return fabric.run("host0-1", "trapguard", "--socket", sm.socket, "explain", "-i", "10ms",
                          name(HOST_LINK), *argv).stdout

    found = json.loads(explain("--json"))
    assert [event["event"] for event in found["events"] if event["event"] in (
        "noisy", "disabled", "enabled")] == ["noisy", "disabled", "enabled", "noisy"]
    assert found["history"] == cable
    assert "129: 262" in explain()
    ticket = " ".join(explain("--ticket").split())
    assert "reseated both plugs" in ticket and "relapsed once" in ticket


def test_events_since_reads_earlier_runs_and_repeats_nothing(fabric):
    sm = fabric.start_sm()
    sm.cli("mute", name(UPLINK), "1h", "--note", "first")
    sm.cli("mute", name(HOST_LINK), "1h", "--note", "other")
    first = past_events(sm)
    sm = fabric.restart_sm(sm)
    sm.cli("mute", name(UPLINK), "2h", "--note", "second")
    live = past_events(sm)
    assert past_events(sm, "--since", "1h") == first + live
    assert past_events(sm, "--since", live[0]["time"]) == live

    peer = name(fabric.topology.peers[UPLINK])
    notes = ["no Reports for 1h; first", "no Reports for 2h; second"]
    assert [one["detail"] for one in past_events(sm, "--since=1h", "--port", peer)] == notes
    sm.close()
    assert [one["detail"] for one in past_events(sm, "--history", history_of(sm), "--port",
                                                 peer)] == notes


def test_flaps_and_the_drain_of_a_whole_switch(fabric):
    sm = fabric.start_sm()
    flap(fabric, sm, HOST_LINK, 2)
    sweep(sm)
    sm.cli("drain", "spine1")
    links = sum(end[0] == "spine1" for end in fabric.topology.peers)
    wait_event(sm, "drained", links)
    flapper, *drained = report(sm)
    assert flapper["flaps"] == 2 and [cable["state"] for cable in drained] == links * ["drained"]
    sm.cli("release", "spine1")
    assert {cable["state"] for cable in report(sm)} == {"in use"}


def test_a_link_that_was_disabled_before_there_was_a_history(fabric):
    sm = fabric.start_sm(options={"history": "no"})
    disable(sm, HOST_LINK)
    since = wait_row(sm, HOST_LINK, state="disabled")["since"]
    result = sm.cli("report", check=False, env={"OSM_CACHE_DIR": str(sm.folder)})
    assert result.returncode == 1 and "keeps no history" in result.stderr
    assert not list(sm.folder.glob("*.history"))

    sm = fabric.restart_sm(sm, options={"history_file": sm.folder / "elsewhere"})
    cable, = report(sm)
    assert cable["state"] == "disabled"
    assert abs(datetime.fromisoformat(cable["first"]) -
               datetime.fromisoformat(since)) < timedelta(milliseconds=10)


def test_the_journal_has_the_counts_at_the_end_of_a_short_run(fabric):
    journal = fabric.folder / "journal"
    fabric.start_sm(options={"journal": journal})
    flood(fabric, fabric.port(*HOST_LINK), 7)
    line, = Log(journal).wait('"quiet"')
    assert json.loads(line)["traps"] == {"129": 7, "130": 0, "131": 0}


def test_a_history_that_cannot_be_written_is_told_of_and_catches_up(fabric):
    folder = fabric.folder / "missing"
    sm = fabric.start_sm(options={"history_file": folder / "history"})
    flood(fabric, fabric.port(*HOST_LINK), 5)
    assert "history_file does not work" in wait_event(sm, "error")["detail"]
    assert not sm.ask("history")[0]["complete"]
    folder.mkdir()
    assert report(sm)[0]["traps"]["129"] == 5


@pytest.mark.skipif(os.geteuid(), reason="only root can give a file to any group")
def test_those_who_may_use_the_socket_may_read_it(fabric):
    sm = fabric.start_sm(options={"socket_group": 4242})
    sm.ask("history")
    assert history_of(sm).stat().st_gid == 4242
    assert history_of(sm).stat().st_mode & 0o777 == 0o640
