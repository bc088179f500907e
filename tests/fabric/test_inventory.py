# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Every cable is known: what is down, moved, replaced or slow, across restarts and failovers."""

import json
import re

import pytest

from harness import Topology, errors, fat_tree, wait_for
from harness.topology import named
from links import (EARLY_TRAP, causes, end_of, events, flap, move, name, row, status, sweep,
                   wait_event, wait_off, wait_round, wait_row, wait_status)
from steps import POLICY_ON, flood, wait_active

UPLINK, PEER = ("leaf1", 5), ("spine0", 3)
SOON = {"down_after": "300ms"}
OK = "OK - no port needs attention"


def cable(end):
    return frozenset({end, fat_tree().peers[end]})


def report(sm):
    return {frozenset({end_of(item), end_of(item["peer"])}): item
            for item in json.loads(sm.cli("report", "--json").stdout)["cables"]}


def test_a_healthy_fabric_is_ok_and_adds_nothing_to_the_log_or_the_history(fabric):
    sm = fabric.start_sm(options=SOON | {"poll_interval": "50ms"})
    wait_round(fabric, sm)
    sweep(sm)
    assert status(sm) == OK and sm.ask("ports") == []
    inventory = sm.ask("status")[0]["inventory"]
    assert inventory["expected"] == inventory["active"] == len(fabric.topology.peers) // 2
    assert [item["event"] for item in sm.ask("events")] == ["started"]
    assert len(sm.log.lines("trapguard")) == 1
    history = sm.ask("history")[0]["file"]
    assert len(open(history).readlines()) == 2


def test_a_pulled_cable_is_down_everywhere_until_it_is_back(fabric):
    metrics = fabric.folder / "metrics"
    sm = fabric.start_sm(options=SOON | {"metrics_file": metrics, "metrics_interval": "100ms"})
    fabric.sim.unplug(UPLINK)
    found = wait_row(sm, UPLINK, causes=["down"], link="Down", outage="cable")
    assert end_of(found["peer"]) == PEER
    assert status(sm).startswith("WARNING - 1 down; worst: ")
    assert sm.cli("status", "--nagios", check=False).returncode == 1
    assert re.search(r"^down +\S+", sm.cli("ports", "--state", "down").stdout, re.MULTILINE)
    assert [item["lasting"] for item in events(sm, "down")] == [False, True]
    wait_for(lambda: re.search(r'port_cause{.*cause="down"} 1', metrics.read_text()), "the metric")
    assert report(sm)[cable(UPLINK)]["state"] == "down"

    ticket = fabric.run("host0-1", "trapguard", "--socket", sm.socket, "explain", name(UPLINK),
                        "--interval", "10ms", "--ticket").stdout
    assert "The link is down, and carries no traffic" in ticket and "link is on" not in ticket
    assert "Finding: the cable" in ticket

    fabric.sim.plug(UPLINK, PEER)
    wait_status(sm, OK)
    past = report(sm)[cable(UPLINK)]
    assert (past["state"], past["causes"]) == ("in use", ["down"]) and past["out_of_service"] > 0


def test_what_we_have_switched_off_is_not_down_and_what_others_have_is(fabric):
    sm = fabric.start_sm(options=SOON)
    assert ", off at spine0/3: the link is disabled" in sm.cli("disable", name(UPLINK)).stdout
    fabric.run("leaf2", "ibportstate", "-D", 0, 2, "disable")
    wait_row(sm, ("leaf2", 2), causes=["down"], outage="cable")
    assert row(sm, UPLINK)["causes"] == []


def test_a_switch_that_is_gone_is_one_finding_with_its_hosts(fabric):
    sm = fabric.start_sm(options=SOON)
    fabric.sim.power_off("leaf1")
    wait_for(lambda: len(causes(sm)) == 8, lambda: str(causes(sm)))
    assert wait_status(sm, "CRITICAL") == ("CRITICAL - the switch leaf1 is gone with 4 hosts behind it "
                                           "(host1-0, host1-1, host1-2, host1-3)")
    assert [item["name"] for item in events(sm, "gone")] == ["leaf1"]
    assert '"leaf1" is gone' in sm.cli("events", "--port", "host1-2/1", "--since", "1h").stdout
    assert report(sm)[cable(("host1-2", 1))]["state"] == "down"
    fabric.sim.power_on("leaf1")
    wait_status(sm, OK)


def test_a_host_that_is_off_is_no_alarm_and_one_missing_adapter_is(make_fabric):
    fabric = make_fabric(named({"host1-0": "gpu1 HCA-1", "host2-0": "gpu1 HCA-2"}))
    sm = fabric.start_sm(options=SOON)
    fabric.sim.power_off("host1-0")
    wait_row(sm, ("leaf1", 1), outage="cable")
    assert status(sm).startswith("WARNING - 1 down")
    fabric.sim.power_off("host2-0")
    assert wait_status(sm, OK + ", 2 at hosts that are off")
    assert list(causes(sm).values()) == [["down"], ["down"]]
    fabric.sim.power_on("host1-0")
    wait_status(sm, "WARNING - 1 down")


def reboot(fabric, sm, hosts):
    for host in hosts:
        fabric.sim.power_off(host)
    for host in hosts:
        wait_row(sm, fabric.topology.peers[host, 1], link="Down")
    for host in hosts:
        fabric.sim.power_on(host)
    for host in hosts:
        wait_row(sm, fabric.topology.peers[host, 1], link="Active", flaps=0)


@pytest.mark.expect_errors(errors.SET_REFUSED)
def test_a_rack_that_reboots_blames_nothing_and_a_loop_is_named(make_fabric):
    fabric = make_fabric(fat_tree(hosts=9))
    sm = fabric.start_sm()
    for _ in range(3):
        reboot(fabric, sm, [f"host1-{host}" for host in range(9)])
    assert status(sm) == OK and not events(sm, "flapping", "suspect") and not report(sm)
    for _ in range(7):
        reboot(fabric, sm, ["host1-0"])
    assert "reboot loop" in wait_row(sm, ("leaf1", 1), causes=["rebooting"])["conditions"]["rebooting"]["evidence"]
    assert status(sm).startswith("WARNING - 1 at a host that keeps rebooting")


def test_a_link_that_flapped_and_died_does_not_recover(fabric):
    sm = fabric.start_sm(options=SOON | {"flap_quiet": "2s", "flap_count": 2})
    flap(fabric, sm, ("leaf1", 2))
    fabric.sim.unplug(("leaf1", 2))
    wait_row(sm, ("leaf1", 2), causes=["flapping", "down"])
    flap(fabric, sm, ("leaf2", 2), 2)
    wait_row(sm, ("leaf2", 2), causes=[])
    assert row(sm, ("leaf1", 2))["causes"] == ["flapping", "down"]
    assert not [item for item in events(sm, "recovered") if item["host"] == "host1-1"]


@pytest.mark.parametrize("mend", ["by hand", "accept"])
def test_swapped_cables_are_miswired(fabric, mend):
    other, other_peer = ("leaf2", 7), fat_tree().peers["leaf2", 7]
    sm = fabric.start_sm()

    def connect(*pairs):
        for end, _ in pairs:
            fabric.sim.unplug(end)
        sweep(sm)
        for end, peer in pairs:
            fabric.sim.plug(end, peer)
        wait_active(fabric, UPLINK, other)

    connect((UPLINK, other_peer), (other, PEER))
    wait_status(sm, "WARNING - 2 miswired")
    found = row(sm, UPLINK)
    assert (end_of(found["peer"]), end_of(found["expected"])) == (other_peer, PEER)
    assert found["conditions"]["miswired"]["evidence"] == (
        'a swap: exchange "leaf1" port 5 and "leaf2" port 7')
    assert {frozenset({end_of(item), end_of(item["peer"])}) for item in [wait_event(sm, "up"), *events(sm, "up")]
            } <= causes(sm).keys()
    if mend == "accept":
        sm.cli("accept", "--all")
        sm = fabric.restart_sm(sm)
    else:
        connect((UPLINK, PEER), (other, other_peer))
    wait_status(sm, OK)
    assert not causes(sm)


def test_a_miswired_link_that_is_put_right_while_it_is_off_passes_its_proof(fabric):
    other, other_peer = ("leaf2", 7), fat_tree().peers["leaf2", 7]
    sm = fabric.start_sm()
    for end in UPLINK, other:
        fabric.sim.unplug(end)
    sweep(sm)
    fabric.sim.plug(UPLINK, other_peer)
    wait_row(sm, UPLINK, causes=["miswired"])
    sm.cli("disable", name(UPLINK))
    sweep(sm)
    fabric.sim.unplug(UPLINK)
    fabric.sim.plug(UPLINK, PEER)
    fabric.sim.plug(other, other_peer)
    sm.cli("release", name(UPLINK if fabric.sim.port_state(UPLINK).disabled else other_peer))
    wait_active(fabric, UPLINK, other)
    wait_status(sm, OK)


def test_a_new_node_is_learned(make_fabric):
    fabric = make_fabric(fat_tree(spares={"host-new": 1}))
    sm = fabric.start_sm(options=SOON)
    move(fabric, sm, ("leaf1", 2), ("host-new", 1))
    assert status(sm) == OK and not causes(sm)
    fabric.sim.unplug(("leaf1", 2))
    assert wait_row(sm, ("leaf1", 2), causes=["down"])["peer"]["name"] == "host-new"


def test_a_replaced_spine_inherits_its_drain_and_its_cables(make_fabric):
    fabric = make_fabric(named({"spare": "spine1"}, fat_tree(spares={"spare": 6})))
    sm = fabric.start_sm(options=SOON)
    peers = {number: fabric.topology.peers["spine1", number] for number in range(1, 7)}
    sm.cli("drain", "spine1", "--note", "new fans")
    for number in peers:
        fabric.sim.unplug(("spine1", number))
    wait_for(lambda: len(causes(sm)) == 6, "its cables to be down")
    assert status(sm).startswith("OK")
    for number in range(1, 6):
        fabric.sim.plug(("spare", number), peers[number])
    wait_active(fabric, *[peers[number] for number in range(1, 6)])
    sweep(sm)
    hosts = {fabric.node(f"host{leaf}-{host}").lid for leaf in range(3) for host in range(4)}

    def routed():
        return {number for number in range(1, 6) if hosts & fabric.routed_lids(fabric.port(*peers[number]))}

    assert not routed()
    rows = [row(sm, peer) for peer in peers.values()]
    assert [(item["drain_note"]["text"], int(item["peer"]["guid"], 16)) for item in rows] == [
        ("new fans", fat_tree(spares={"spare": 6}).guid("spare"))] * 6
    assert [item["causes"] for item in rows] == [[]] * 5 + [["down"]]
    fabric.sim.plug(("spare", 6), peers[6])
    sm.cli("release", "spine1")
    assert routed() and status(sm) == OK


def test_accept_lets_go_of_a_cable_and_of_a_switch(fabric):
    sm = fabric.start_sm(options=SOON)
    fabric.sim.unplug(UPLINK)
    fabric.sim.power_off("leaf2")
    wait_for(lambda: len(causes(sm)) == 9, lambda: str(causes(sm)))
    sm = fabric.restart_sm(sm)
    assert "no longer expected" in sm.cli("accept", name(UPLINK)).stdout
    assert status(sm).startswith("CRITICAL - the switch leaf2 is gone")
    sm.cli("accept", "leaf2")
    assert status(sm) == OK and "as expected already" in sm.cli("accept", "leaf1/6").stdout
    sm = fabric.restart_sm(sm, kill=True)
    assert sm.ask("status")[0]["inventory"]["expected"] == len(fat_tree().peers) // 2 - 9
    assert all(item["state"] == "in use" for item in report(sm).values())


def test_a_cable_that_died_while_the_sm_was_away_is_noticed(fabric):
    sm = fabric.start_sm(options=SOON)
    wait_status(sm, OK)
    sm.close()
    fabric.sim.unplug(UPLINK)
    fabric.sim.power_off("host2-1")
    sm = fabric.restart_sm(sm)
    wait_status(sm, "WARNING - 1 down, 1 at hosts that are off")
    assert row(sm, ("host2-1", 1))["peer"]["name"] == "leaf2"


def test_a_damaged_inventory_is_set_aside(fabric):
    sm = fabric.start_sm()
    wait_status(sm, OK)
    [path] = wait_for(lambda: list(sm.folder.glob("*.inventory")), "the file")
    wait_for(lambda: "\t0\t0\n" not in path.read_text(), "every link's width and speed")
    sm.close()
    text = path.read_text()
    path.write_text(text[:-9])
    sm = fabric.restart_sm(sm)
    assert "the inventory is damaged (line" in wait_event(sm, "error")["detail"]
    assert path.with_suffix(".inventory.damaged").read_text() == text[:-9]
    wait_for(lambda: path.exists() and path.read_text() == text, "the same inventory again")


@pytest.mark.expect_errors(errors.MASTER_GONE, EARLY_TRAP)
@pytest.mark.parametrize("inband", ["yes", "no"])
def test_a_standby_that_takes_over_knows_what_is_missing(make_fabric, inband):
    """With no copy it knows only the cables that were there when it started."""
    fabric = make_fabric(rmpp=True)
    options = SOON | {"inband": inband}
    master = fabric.start_sm(options=options, conf={"sm_priority": 9})
    fabric.sim.unplug(("leaf2", 5))
    wait_row(master, ("leaf2", 5), causes=["down"])
    standby = fabric.start_sm("host1-0", options=options, wait=False)
    standby.wait_standby()
    cables = len(fat_tree().peers) // 2 - (inband == "no")
    wait_for(lambda: standby.ask("status")[0]["inventory"]["expected"] == cables, "its inventory")
    master.close()
    fabric.sim.unplug(UPLINK)
    standby.wait_master()
    wait_status(standby, f"WARNING - {2 if inband == 'yes' else 1} down")


def test_links_that_were_always_narrow_make_no_switch_suspect(fabric):
    for end in fabric.topology.peers:
        if end[0].startswith("leaf"):
            fabric.sim.narrow(end)
    sm = fabric.start_sm(conf=POLICY_ON)
    assert wait_status(sm, "WARNING - 24 degraded; worst") and sm.ask("status")[0]["suspect"] is None
    flood(fabric, fabric.port("leaf1", 2), 251)
    wait_off(fabric, sm, ("leaf1", 2))
    sm.cli("accept", "--all")
    assert status(sm).startswith("CRITICAL - 1 disabled, 1 degraded")


def test_suspicion_holds_only_the_cables_of_its_switches(make_fabric):
    fabric = make_fabric(fat_tree(leaves=4, hosts=9))
    sm = fabric.start_sm(conf=POLICY_ON)
    for port in [fabric.port(f"leaf{leaf}", number) for number in range(2, 10) for leaf in range(3)]:
        flood(fabric, port, 11, 131)
    wait_for(lambda: sm.ask("status")[0]["suspect"] == "setting", "the suspicion")
    flood(fabric, fabric.port("leaf3", 2), 251)
    wait_off(fabric, sm, ("leaf3", 2))
