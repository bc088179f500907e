# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Questions about a past time: path, events and report with --since, --until and whole hosts."""

import datetime
import json
import time

import pytest

from harness import fat_tree, wait_for
from harness.errors import MASTER_GONE, REPORT_FAILED
from harness.topology import named, three_levels
from links import (EARLY_TRAP, end_of, flap, move, name, sweep, wait_event, wait_idle,
                   wait_round, wait_row, wait_status, wait_swept)
from scans import NODE, cable
from steps import flood, wait_routed_around

SOON = {"down_after": "300ms"}
JOB = "host0-2", "host1-2"


def now():
    """A moment that lies strictly between the events before it and those after it."""
    start = time.time()
    wait_for(lambda: time.time() > start + 0.002, "the clock")
    moment = datetime.datetime.now(datetime.timezone.utc)
    wait_for(lambda: time.time() > moment.timestamp() + 0.002, "the clock")
    return moment.isoformat()


def past(server, since, until, *hosts):
    wait_swept(server)
    return json.loads(server.cli("path", "--json", "--since", since,
                                 *(["--until", until] if until else []), *hosts).stdout)


def troubles(answer):
    return {frozenset({end_of(item), end_of(item["peer"])}): (item["crossed"], *item["trouble"]["kinds"])
            for item in answer["cables"]}


def test_did_cross_is_kept_apart_from_could_have_and_outlasts_a_detour_and_a_restart(fabric):
    sm = fabric.start_sm()
    own, uplink, elsewhere = ("leaf0", 3), ("leaf1", 5), ("leaf2", 5)
    before = now()
    wait_idle(fabric, sm)
    start = now()
    flood(fabric, fabric.port(*uplink), 30)
    wait_routed_around(fabric, fabric.port(*uplink))
    for end in own, elsewhere, ("leaf0", 4):
        flap(fabric, sm, end)
    end = now()
    flap(fabric, sm, ("leaf0", 6))
    sm = fabric.restart_sm(sm)

    answer = past(sm, start, end, *JOB)
    assert troubles(answer) == {cable(fabric, own): ("did", "lost"),
                                cable(fabric, uplink): ("could", "traps")}
    assert answer["cables"][1]["trouble"]["traps"] == 30
    assert (answer["result"], answer["gaps"]) == ("bad", [])
    text = sm.cli("path", "--since", start, "--until", end, *JOB).stdout
    did, could = text.split("Could have crossed")
    assert "host0-2/1 <-> leaf0/3" in did and "leaf1/5 <-> spine0/3" in could.splitlines()[2]
    assert text.splitlines()[-1] == answer["verdict"]

    assert past(sm, start, end, "host0-1", "host1-1")["result"] == "possible"
    assert past(sm, start, end, "host1-0", "host1-1")["result"] == "sound"
    assert past(sm, before, start, *JOB)["result"] == "sound"
    later = past(sm, end, None, "host0-1", "host2-1")
    assert troubles(later) == {cable(fabric, ("leaf0", 6)): ("could", "lost")}
    assert len(later["gaps"]) == 1 and later["gaps"][0]["since"] > events_time(sm, "up")
    assert past(sm, "1h", before, "host2-0", "host2-1")["result"] == "unknown"


def events_time(sm, kind):
    return json.loads(sm.cli("events", "--json", "--since", "1h", "-e", kind).stdout.splitlines()[-1])["time"]


def test_trouble_counts_for_as_long_as_it_lasted(fabric):
    sm = fabric.start_sm(options=SOON)
    pulled, narrow, drained = ("leaf0", 5), ("leaf1", 7), ("leaf1", 6)
    ends = {end: cable(fabric, end) for end in (pulled, narrow, drained)}
    fabric.sim.unplug(pulled)
    fabric.sim.narrow(narrow)
    flap(fabric, sm, narrow)
    sm.cli("drain", name(drained))
    wait_row(sm, pulled, causes=["down"])
    wait_row(sm, narrow, causes=["degraded"])
    sm = fabric.restart_sm(sm)
    wait_row(sm, pulled, causes=["down"])
    wait_row(sm, narrow, causes=["degraded"])
    during = now(), now()
    fabric.sim.plug(pulled, ("spine0", 1))
    wait_row(sm, pulled, causes=[])
    sm.cli("release", name(drained))
    sm.cli("accept", name(narrow))
    wait_status(sm, "OK")
    after = now()
    assert troubles(past(sm, *during, *JOB)) == {
        ends[pulled]: ("could", "down"), ends[narrow]: ("could", "degraded"),
        ends[drained]: ("could", "drained")}
    assert past(sm, after, None, *JOB)["result"] == "sound"


def test_routes_that_had_to_go_round_could_have_crossed_more(make_fabric):
    fabric = make_fabric(three_levels())
    sm = fabric.start_sm()
    start, to_core = now(), ("spine0", 3)
    flap(fabric, sm, to_core)
    assert troubles(past(sm, start, None, "host0-1", "host1-1")) == {}
    assert troubles(past(sm, start, None, "host0-1", "host4-1")) == {
        cable(fabric, to_core): ("could", "lost")}
    for end in ("leaf0", 4), ("leaf1", 3):  # the two leaves then share no spine
        flap(fabric, sm, end)
    assert cable(fabric, to_core) in troubles(past(sm, start, None, "host0-1", "host1-1"))


def test_a_switch_that_was_gone_is_one_line(fabric):
    sm = fabric.start_sm(options=SOON)
    start = now()
    fabric.expect_errors(EARLY_TRAP)
    for count, switch in enumerate(["spine1", "leaf1"], 1):
        fabric.sim.power_off(switch)
        wait_event(sm, "gone", count)
        fabric.sim.power_on(switch)
        wait_for(lambda: sweep(sm) or sm.ask("status")[0]["inventory"]["active"] == 24, "its return")
        wait_for(lambda: not any("down" in item["causes"] for item in sm.ask("ports")), "no cable down")
    answer = past(sm, start, None, *JOB)
    assert [(item["name"], item["crossed"]) for item in answer["switches"]
            if "gone" in item["trouble"]["kinds"]] == [("leaf1", "did"), ("spine1", "could")]
    assert all(item["trouble"]["until"] for item in answer["switches"])
    text = sm.cli("path", "--since", start, *JOB).stdout
    assert "the switch spine1" in text and "leaf0/7" not in text
    assert "leaf0/7" in sm.cli("path", "--since", start, "--all", *JOB).stdout
    assert past(sm, now(), None, *JOB)["switches"] == []


def test_a_restart_of_their_own_switch_counts_for_a_job_within_it(fabric):
    sm = fabric.start_sm()
    fabric.expect_errors(EARLY_TRAP)
    start = now()
    for port in 5, 6, 7:
        flap(fabric, sm, ("leaf1", port))
    assert past(sm, start, None, "host1-0", "host1-1")["result"] == "sound"
    start = now()
    fabric.sim.power_off("leaf1")
    wait_event(sm, "down", 3 + 4)
    fabric.sim.power_on("leaf1")
    wait_event(sm, "up", 3 + 4)
    answer = past(sm, start, None, "host1-0", "host1-1")
    assert [(item["name"], item["crossed"], item["trouble"]["kinds"])
            for item in answer["switches"]] == [("leaf1", "did", ["cut_off"])]
    assert past(sm, start, None, "host0-1", "host0-2")["result"] == "sound"


@pytest.mark.expect_errors("ERR 7518")  # the cache of neighbours still has the moved cable
def test_a_host_that_has_moved_or_left_is_still_answered_for(make_fabric):
    fabric = make_fabric(named({"host1-2": "gpu07 HCA-1", "host1-3": "gpu07 HCA-2"}))
    sm = fabric.start_sm()
    start = now()
    flap(fabric, sm, ("leaf1", 6))
    flap(fabric, sm, ("leaf1", 3))
    flap(fabric, sm, ("leaf1", 1))
    end = now()
    sm.set_options(**SOON)
    sm.cli("reload")
    move(fabric, sm, ("host1-0", 1), ("leaf2", 9))
    for port in 3, 4:
        fabric.sim.unplug(("leaf1", port))
    for port in 3, 4:
        wait_row(sm, ("leaf1", port), causes=["down"])
    sm.cli("accept", "--all")
    sm = fabric.restart_sm(sm)
    wait_swept(sm)
    assert "no host matches" in sm.cli("path", "gpu07", "nobody", check=False).stderr

    uplink, own = cable(fabric, ("leaf1", 6)), frozenset({("gpu07 HCA-1", 1), ("leaf1", 3)})
    assert troubles(past(sm, start, end, "gpu07", "host0-1")) == {own: ("did", "lost"),
                                                                 uplink: ("could", "lost")}
    assert uplink in troubles(past(sm, start, end, "host1-0", "host0-1"))

    def told(*argv):
        return [(item["event"], frozenset({end_of(item), end_of(item["peer"])}))
                for item in map(json.loads, sm.cli("events", "--json", *argv).stdout.splitlines())]

    assert told("gpu07", "--until", end) == [("down", own), ("up", own)]
    assert told("--port", "gpu[07-08]", "--since", start, "--until", end) == told("gpu07", "--until", end)
    assert len({ends for _, ends in told("gpu07", "--since", end)}) == 2
    assert told("host0-1", "--since", start) == []
    assert "no port matches 'gpu08'" in sm.cli("events", "gpu08", "--since", start, check=False).stderr

    def ranked(*argv):
        return {frozenset({end_of(item), end_of(item["peer"])})
                for item in json.loads(sm.cli("report", "--json", *argv).stdout)["cables"]}

    assert own in ranked("gpu07") and uplink not in ranked("gpu07") and uplink in ranked("leaf1")
    assert ranked("--until", start) == set()


def test_a_time_of_day_ends_the_day_on_which_the_period_began(fabric):
    sm = fabric.start_sm()
    for since, until, wanted in [("2026-01-05 03:00", "03:30", "2026-01-05T03:30"),
                                 ("2026-01-05 23:00", "1:15", "2026-01-06T01:15")]:
        report = sm.cli("report", "--json", "--since", since, "--until", until, env={"TZ": "UTC"})
        assert json.loads(report.stdout)["until"].startswith(wanted)


@pytest.mark.expect_errors(MASTER_GONE)
def test_the_history_of_the_last_master_closes_the_gap_of_a_failover(make_fabric):
    fabric = make_fabric(fat_tree(), rmpp=True)
    first = fabric.start_sm(conf={"sm_priority": 9})
    second = fabric.start_sm("host2-0", conf={"sm_priority": 1}, wait=False)
    second.wait_standby()
    assert "standby" in second.cli("path", *JOB, check=False).stderr
    start = now()
    flap(fabric, first, ("leaf0", 3))
    end = now()
    file = first.ask("history")[0]["file"]
    first.close()
    second.wait_master()
    wait_event(second, "master")
    alone = past(second, start, end, *JOB)
    assert (alone["result"], len(alone["gaps"])) == ("unknown", 1)
    both = past(second, start, end, "--history", file, *JOB)
    assert (both["gaps"], troubles(both)) == ([], {cable(fabric, ("leaf0", 3)): ("did", "lost")})


def test_watch_answers_for_the_past_too(fabric):
    fabric.start_sm(plugins=())
    watch = fabric.start_watch("host0-3", options={"poll_interval": "100ms"})
    wait_round(fabric, watch)
    start = now()
    for end in ("leaf0", 3), ("leaf1", 8), ("leaf2", 8):
        fabric.sim.add_errors(end, 5000)
        wait_row(watch, end, causes=["errors"])
    end = now()
    watch.close()
    watch = fabric.start_watch("host0-3")
    wait_swept(watch)
    answer = json.loads(fabric.run(NODE, "trapguard", "--socket", watch.socket, "path", "--json",
                                   "--since", start, "--until", end, *JOB).stdout)
    assert answer["gaps"] == [] and troubles(answer) == {
        cable(fabric, ("leaf0", 3)): ("did", "errors"), cable(fabric, ("leaf1", 8)): ("could", "errors")}


def test_a_watch_without_its_own_link_vouches_for_nothing(fabric):
    fabric.start_sm(plugins=())
    watch = fabric.start_watch("host0-3", options={"poll_interval": "100ms"})
    wait_round(fabric, watch)
    fabric.expect_errors(REPORT_FAILED)
    fabric.sim.unplug(("host0-3", 1))
    wait_event(watch, "error")
    start = now()
    answer = past(watch, start, now(), *JOB)
    assert (answer["result"], len(answer["gaps"])) == ("unknown", 1)
