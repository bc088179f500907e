# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A standby's copy of the records, and what it is worth when the master goes."""

import functools
import json

import pytest

import tables
from copies import lasting, wait_copy
from detours import make_noisy, wait_settled
from harness import fat_tree, wait_for
from harness.errors import MASTER_GONE, SET_REFUSED
from links import (babble, disable, disables_left, events, listed_off, name, really_off, row,
                   sets_of, sweep, wait_event, wait_off, wait_row)
from steps import NO_REMINDERS, POLICY_ON, wait_active

pytestmark = pytest.mark.expect_errors(MASTER_GONE)

ON = {"inband": "yes", **NO_REMINDERS}
STANDBY = "host2-3"
BABBLER, ORDERED, MUTED = ("leaf1", 1), ("leaf1", 2), ("leaf1", 3)
DRAINED, NOISY = ("leaf1", 5), ("leaf2", 7)
PHYSICALLY_DISABLED = 3


@pytest.fixture
def fabric(make_fabric):
    return make_fabric(rmpp=True)


def status(sm):
    return sm.ask("status")[0]


def start_master(fabric, options=ON, **conf):
    return fabric.start_sm(options=options, conf={"sm_priority": 10, **POLICY_ON, **conf})


def start_standby(fabric, options=ON, node=STANDBY, **conf):
    sm = fabric.start_sm(node, options=options, conf={"sm_priority": 1, **POLICY_ON, **conf},
                         wait=False)
    sm.wait_standby()
    return sm


def wait_state(sm, state):
    wait_for(lambda: status(sm)["sm"]["state"] == state, f"the SM to be {state}")


def hand_over(old, new, priority):
    count = len(events(new, "master"))
    old.send_conf(sm_priority=priority)
    wait_event(new, "master", count + 1)
    wait_state(old, "standby")
    sweep(new)


def findings(sm):
    report = json.loads(sm.cli("doctor", "--json", check=False).stdout)
    return [each for each in report["findings"] if each["check"] in ("copy", "sm")]


def warnings(sm):
    return " ".join(each["message"] for each in findings(sm) if each["result"] != "ok")


@pytest.mark.parametrize("faults", [{}, {"loss": 5}], ids=["clean", "loss"])
def test_the_records_outlive_the_master(make_fabric, faults):
    fabric = make_fabric(rmpp=True, faults=faults)
    master, standby = start_master(fabric), start_standby(fabric)
    ends = BABBLER, ORDERED, MUTED, DRAINED, NOISY
    babble(fabric, master, BABBLER)
    disable(master, ORDERED, note="ticket 7")
    master.cli("mute", name(MUTED), "1h", "--note", "known")
    master.cli("drain", name(DRAINED), "--note", "to be moved")
    make_noisy(fabric, master, NOISY)
    before, budget = [lasting(row(master, end)) for end in ends], disables_left(master)
    wait_copy(standby)
    fabric.sim.start_capture()
    avoiding = tables.read(fabric)
    master.kill()

    assert "with a copy" in wait_event(standby, "master")["detail"]
    sweep(standby)
    for end in DRAINED, NOISY:
        wait_settled(standby, end)
    assert [lasting(row(standby, end)) for end in ends] == before
    assert disables_left(standby) == budget
    assert standby.cli("status", "--nagios", check=False).returncode == 2
    wait_off(fabric, standby, BABBLER, ORDERED)
    sets = tables.table_sets(fabric)
    assert sets
    for step in tables.steps(avoiding, sets, STANDBY):
        assert not step.crossing(DRAINED) and not step.crossing(NOISY)
    standby.cli("release", name(BABBLER))
    wait_active(fabric, BABBLER)


def test_the_copy_is_stored(fabric):
    master, standby = start_master(fabric), start_standby(fabric)
    disable(master, ORDERED, note="ticket 7")
    wait_for(lambda: any("ticket 7" in file.read_text() for file in standby.folder.glob("*.state")),
             "the standby's state file")
    standby.kill()
    master.kill()
    again = fabric.restart_sm(standby)
    assert wait_row(again, ORDERED, state="disabled")["disable_note"]["text"] == "ticket 7"


def test_a_handover_and_back(fabric):
    first, second = start_master(fabric), start_standby(fabric, sm_priority=5)
    disable(first, ORDERED)
    first.cli("drain", name(DRAINED))
    hand_over(first, second, 1)
    wait_row(second, DRAINED, drained=True)
    wait_row(second, ORDERED, state="disabled", unexplained=False)
    second.cli("release", name(ORDERED))
    second.cli("release", name(DRAINED))
    disable(second, BABBLER, note="by the second")
    hand_over(second, first, 0)
    assert wait_row(first, BABBLER, unexplained=False)["disable_note"]["text"] == "by the second"
    wait_row(first, DRAINED, drained=False)
    wait_off(fabric, first, BABBLER)
    wait_for(lambda: tables.read(fabric).crossing(DRAINED), "routes to return")
    assert len(sets_of(fabric, ORDERED, PHYSICALLY_DISABLED)) == 1


@pytest.mark.parametrize("options", [ON, NO_REMINDERS], ids=["copying", "alone"])
def test_a_returning_master_leaves_a_released_link_on(fabric, options):
    master, standby = start_master(fabric, options), start_standby(fabric, options)
    disable(master, ORDERED)
    if options is ON:
        wait_copy(standby)
    master.kill()
    wait_event(standby, "master")
    wait_row(standby, ORDERED, state="disabled")
    standby.cli("release", name(ORDERED))
    wait_active(fabric, ORDERED)
    disable(standby, BABBLER, note="meanwhile")
    again = fabric.restart_sm(master)
    wait_state(standby, "standby")
    wait_off(fabric, again, BABBLER)
    wait_row(again, BABBLER, unexplained=options is not ON)
    assert len(sets_of(fabric, ORDERED, PHYSICALLY_DISABLED)) == 1


def test_an_sm_that_takes_over_as_it_starts_has_the_records(fabric):
    first = fabric.start_sm(STANDBY, options=ON, conf={"sm_priority": 1})
    disable(first, ORDERED, note="ticket 7")
    second = start_master(fabric)
    assert wait_row(second, ORDERED, unexplained=False)["disable_note"]["text"] == "ticket 7"


def test_two_masters_merge(fabric):
    uplinks = [("leaf2", number) for number in range(5, 9)]
    peers = dict(fabric.topology.peers)
    winner, loser = start_master(fabric), start_standby(fabric)
    # One master tells the other of itself by trap 144, and ibsim drops the repress.
    fabric.expect_errors(r"ERR 3113: .*SubnTrap\(Notice\)")
    # Both sweep while the cables return, and may arm the same port.
    fabric.expect_errors(SET_REFUSED)
    for end in uplinks:
        fabric.sim.unplug(end)
    wait_event(loser, "master")
    sweep(winner)
    sweep(loser)
    disable(winner, ORDERED, note="west")
    disable(loser, ("leaf2", 1), note="east")
    for end in uplinks:
        fabric.sim.plug(end, peers[end])
    wait_state(loser, "standby")
    wait_off(fabric, winner, ORDERED, ("leaf2", 1))
    wait_for(lambda: listed_off(loser) == really_off(fabric), "the copy")
    assert row(loser, ORDERED)["disable_note"]["text"] == "west"
    wait_copy(loser)
    assert row(loser, ("leaf2", 1))["disable_note"]["text"] == "east"


def test_a_wrong_key(fabric):
    master, standby = start_master(fabric), start_standby(fabric, sa_key="0x5")
    disable(master, ORDERED)
    assert "another sa_key" in wait_event(standby, "error")["detail"]
    assert not standby.ask("ports")
    assert "another sa_key" in warnings(standby) and "has no copy" in warnings(master)
    standby.send_conf(sa_key="0x1")
    wait_for(lambda: listed_off(standby) == {ORDERED}, "the copy")
    assert len(events(standby, "error")) == 1


def test_an_sm_that_the_master_ignores_has_its_copy(fabric):
    master, standby = start_master(fabric, ignore_other_sm=True), start_standby(fabric)
    disable(master, ORDERED)
    wait_for(lambda: listed_off(standby) == {ORDERED}, lambda: str(status(standby)["copy"]))


@pytest.mark.expect_errors("ERR 2F18")
def test_an_sm_with_another_sm_key_has_none(fabric):
    master = start_master(fabric, sm_key="0x5")
    disable(master, ORDERED)
    stranger = start_standby(fabric, sm_key="0x0")
    master.wait_log("ERR 2F18")
    sweep(master)
    fabric.sim.start_capture()
    answers = wait_for(lambda: {each.status for each in fabric.sim.captured()
                                if (each.mgmt_class, each.method) == (0x30, 0x81)}, "an answer")
    assert answers == {0x400} and not stranger.ask("ports")
    assert "sm_key" in warnings(stranger)


def test_a_standby_that_restarts_has_its_copy(fabric):
    master, standby = start_master(fabric), start_standby(fabric)
    standby.close()
    wait_for(lambda: not status(master)["other_sms"], "the standby to go")
    disable(master, ORDERED)
    again = fabric.restart_sm(standby, wait=False)
    again.wait_standby()
    wait_for(lambda: listed_off(again) == {ORDERED}, lambda: str(status(again)["copy"]))
    assert not events(again, "error")


def test_a_master_that_serves_none(fabric):
    master, standby = start_master(fabric, NO_REMINDERS), start_standby(fabric)
    assert "inband=yes" in wait_event(standby, "error")["detail"]
    sweep(master)
    assert "has no copy" in warnings(master)
    assert "no copy" in master.cli("status").stdout
    assert alarm(standby) == (1, True)
    master.send_conf(sm_priority=0)
    assert "no copy" in wait_event(standby, "master")["detail"]
    wait_for(lambda: alarm(standby) == (0, False), lambda: str(status(standby)))


def alarm(sm):
    result = sm.cli("status", "--nagios", check=False)
    return result.returncode, "runs without the plugin" in result.stdout


def test_a_master_without_the_plugin_is_a_warning(fabric):
    master = fabric.start_sm(plugins=(), options=ON, conf={"sm_priority": 10})
    standby = start_standby(fabric, sminfo_polling_timeout=600_000)
    wait_for(lambda: alarm(standby) == (1, True), lambda: str(status(standby)))
    report = json.loads(standby.cli("doctor", "--json", check=False).stdout)
    assert [each["result"] for each in report["findings"]
            if each["check"] == "master_plugin"] == ["warning"]
    fabric.restart_sm(master, conf={"event_plugin_name": "trapguard"})
    wait_for(lambda: alarm(standby) == (0, False), lambda: str(status(standby)))


def test_a_master_that_restarts_is_not_blamed(fabric):
    master = start_master(fabric)
    standby = start_standby(fabric, sminfo_polling_timeout=600_000)
    wait_copy(standby)
    master.close()
    wait_for(lambda: "restarting" in (status(standby)["copy"]["failure"] or "") or
             events(standby, "error"), lambda: str(status(standby)))
    assert alarm(standby) == (0, False)
    disable(fabric.restart_sm(master), ORDERED)
    wait_for(lambda: listed_off(standby) == {ORDERED}, "the copy")
    assert not events(standby, "error")


def test_doctor_is_content_until_the_copy_is_stale(fabric):
    master = start_master(fabric)
    standby = start_standby(fabric, sminfo_polling_timeout=600_000)
    wait_copy(standby)
    sweep(master)
    for sm in master, standby:
        wait_for(lambda: not warnings(sm), lambda: warnings(sm))
        assert "copy" in [each["check"] for each in findings(sm)]
    master.kill()
    wait_for(lambda: "stale" in warnings(standby), "the copy to be stale")
    assert "inband" not in str(findings(standby))


def test_no_change_costs_two_packets(fabric):
    master, standby = start_master(fabric), start_standby(fabric)
    disable(master, ORDERED)
    wait_copy(standby)
    fabric.sim.start_capture()
    wait_copy(standby)
    packets = [each for each in fabric.sim.captured() if each.mgmt_class == 0x30]
    assert packets
    assert {(each.method, each.status, each.body[2]) for each in packets} <= {(1, 0, 0), (0x81, 0x300, 0)}
    assert len(packets) <= 2 * len({each.tid & 0xFFFFFFFF for each in packets})


def mute_every_trunk(fabric, sm):
    """Through its state file, as each order would wait for all of that to be written again."""
    trunks, peers = fabric.topology.trunks(), fabric.topology.peers
    sm.cli("mute", name(trunks[0]), "1h")
    sm.close()
    file = next(sm.folder.glob("*.state"))
    header, line = map(json.loads, file.read_text().splitlines())
    guid = functools.cache(lambda switch: f"{fabric.topology.guid(switch):#018x}")

    def place(end):
        return {"guid": guid(end[0]), "node_guid": guid(end[0]), "name": end[0], "port": end[1]}

    lines = [line | place(end) | {"peer": line["peer"] | place(peers[end]), "stamp": None}
             for end in trunks]
    file.write_text("".join(json.dumps(each) + "\n"
                            for each in [header | {"links": len(lines)}, *lines]))
    return fabric.restart_sm(sm)


def test_five_thousand_cables(make_fabric):
    fabric = make_fabric(fat_tree(leaves=25, spines=25, hosts=1, links=8), rmpp=True)
    master = mute_every_trunk(fabric, start_master(fabric))
    standby = start_standby(fabric, node="host24-0")
    wait_for(lambda: status(standby)["cables"]["muted"] == 5000, lambda: str(status(standby)))
    master.kill()
    wait_event(standby, "master")
    assert status(standby)["cables"]["muted"] == 5000
