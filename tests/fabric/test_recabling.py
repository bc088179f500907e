# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Cables that are moved, and switches that are replaced, while a link is disabled."""

import pytest

from harness import Topology, fat_tree
from links import (HOUR, babble, disable, end_of, events, listed_off, move, name, row, sweep,
                   wait_event, wait_off, wait_row)
from steps import POLICY_ON, flood, wait_active, wait_disabled

HOST, OLD, NEW = ("host1-1", 1), ("leaf1", 2), ("leaf2", 9)

# At its start, OpenSM complains of each port in its file of neighbors whose peer has moved.
pytestmark = pytest.mark.expect_errors("ERR 7518")


def swap(fabric, sm, old, new):
    """Moves every cable of one switch to the same port of another."""
    cables = {end: peer for end, peer in fabric.topology.peers.items() if end[0] == old}
    for end in cables:
        fabric.sim.unplug(end, quiet=True)
    sweep(sm)
    fabric.sim.set_training_time(HOUR)
    for (_, number), peer in cables.items():
        fabric.sim.plug((new, number), peer)
    fabric.sim.set_training_time(0)
    sweep(sm)


@pytest.mark.parametrize("first, second", [(HOST, HOST), (OLD, NEW)], ids=["host", "switch"])
def test_a_host_that_was_moved_has_a_new_cable(fabric, first, second):
    sm = fabric.start_sm()
    disable(sm, first)
    move(fabric, sm, HOST, NEW)
    assert row(sm, HOST)["state"] == "quiet"
    assert "already" not in sm.cli("disable", name(second)).stdout
    assert fabric.sim.port_state(NEW).disabled
    wait_off(fabric, sm, OLD, NEW)
    assert [end_of(item) for item in events(sm, "recabled")] == [OLD]
    assert (row(sm, OLD)["peer"], end_of(row(sm, NEW)["peer"])) == (None, HOST)

    assert "it is miswired" in sm.cli("release", name(HOST), check=False).stderr
    wait_off(fabric, sm, OLD)
    sm.cli("accept", name(HOST))
    sm.cli("release", name(OLD))
    wait_off(fabric, sm)


def test_the_policy_judges_a_moved_host_afresh(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    babble(fabric, sm, HOST)
    move(fabric, sm, HOST, NEW)
    flood(fabric, fabric.port(*HOST), 250)
    assert wait_row(sm, HOST, state="noisy")["run"] == 250
    assert fabric.sim.port_state(NEW).active
    flood(fabric, fabric.port(*HOST), 1)
    wait_off(fabric, sm, OLD, NEW)


def test_a_host_that_was_moved_while_opensm_was_down(fabric):
    sm = fabric.start_sm()
    disable(sm, HOST)
    sm.close()
    fabric.sim.set_training_time(0)  # an SM misses a link that comes up while it discovers
    fabric.sim.unplug(HOST)
    fabric.sim.plug(HOST, NEW)
    sm = fabric.restart_sm(sm)
    wait_active(fabric, HOST)
    wait_row(sm, HOST, state="quiet")
    wait_off(fabric, sm, OLD)

    sm = fabric.restart_sm(sm, kill=True)
    assert (row(sm, OLD)["peer"], row(sm, HOST)["state"]) == (None, "quiet")
    wait_off(fabric, sm, OLD)


def test_a_host_that_is_moved_back_meets_a_port_that_is_still_listed(fabric):
    sm = fabric.start_sm()
    disable(sm, HOST)
    move(fabric, sm, HOST, NEW)
    wait_event(sm, "recabled")
    fabric.sim.unplug(HOST)
    fabric.sim.plug(HOST, OLD)
    sweep(sm)
    wait_off(fabric, sm, OLD)
    sm.cli("release", name(OLD))
    wait_active(fabric, HOST)
    assert end_of(row(sm, OLD)["peer"]) == HOST


def test_an_uplink_that_was_moved_at_its_far_end_is_a_new_cable(make_fabric):
    fabric = make_fabric(fat_tree(links=1))
    sm = fabric.start_sm()
    disable(sm, ("leaf1", 5))
    move(fabric, sm, ("leaf1", 5), ("leaf0", 7))
    wait_row(sm, ("leaf1", 5), state="quiet")
    sm.cli("disable", "leaf1/5")
    wait_off(fabric, sm, ("spine0", 2), ("leaf0", 7))


def test_a_mute_goes_with_the_end_that_was_named(fabric):
    sm = fabric.start_sm()
    sm.ask("mute", port=name(HOST), seconds=600)
    assert row(sm, OLD)["muted_until"]
    move(fabric, sm, HOST, NEW)
    assert [bool(row(sm, end)["muted_until"]) for end in (HOST, NEW, OLD)] == [True, True, False]


@pytest.mark.parametrize("named", [HOST, OLD], ids=["host", "switch"])
def test_the_link_of_a_replaced_switch_is_judged_afresh(make_fabric, named):
    fabric = make_fabric(fat_tree(spares={"spare": 9}))
    sm = fabric.start_sm(conf=POLICY_ON)
    babble(fabric, sm, named)
    swap(fabric, sm, "leaf1", "spare")
    wait_active(fabric, HOST)
    assert row(sm, HOST)["state"] == "quiet"
    wait_event(sm, "closed")
    assert [item["event"] for item in events(sm, "recabled", "closed")] == ["recabled", "closed"]
    assert not listed_off(sm)
    assert sm.cli("status", "--nagios").stdout.startswith("TRAPGUARD OK")

    flood(fabric, fabric.port(*HOST), 251)
    wait_disabled(fabric, ("spare", 2))


def test_a_new_switch_with_the_old_name_can_be_named(make_fabric):
    tree = fat_tree(spares={"spare": 9})
    fabric = make_fabric(Topology(tree.text.replace('"spare"', '"spare" # "leaf1"'), tree.peers))
    sm = fabric.start_sm()
    disable(sm, OLD)
    swap(fabric, sm, "leaf1", "spare")
    wait_event(sm, "closed")
    sm.cli("disable", "leaf1/2")
    assert fabric.sim.port_state(("spare", 2)).disabled


def test_a_release_that_waited_for_the_old_switch_ends_with_it(make_fabric):
    fabric = make_fabric(fat_tree(spares={"spare": 9}))
    sm = fabric.start_sm()
    disable(sm, OLD)
    fabric.sim.power_off("leaf1")
    sweep(sm)
    sm.ask("release", port=name(OLD))
    swap(fabric, sm, "leaf1", "spare")
    wait_event(sm, "closed")
    assert not listed_off(sm) and not any(item["pending"] for item in sm.ask("ports"))


def test_the_uplink_of_a_replaced_spine_gets_routes(make_fabric):
    fabric = make_fabric(fat_tree(links=1, spares={"spare": 3}))
    sm = fabric.start_sm(conf=POLICY_ON)
    babble(fabric, sm, ("leaf1", 5))
    swap(fabric, sm, "spine0", "spare")
    wait_active(fabric, ("spare", 1), ("spare", 2), ("spare", 3))
    assert fabric.routed_lids(fabric.port("leaf1", 5))
    wait_event(sm, "closed")
    assert not listed_off(sm)


@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
def test_a_replaced_switch_that_comes_back_with_its_port_off_is_listed_again(make_fabric, restart):
    fabric = make_fabric(fat_tree(spares={"spare": 9}))
    sm = fabric.start_sm()
    disable(sm, OLD, note="ticket 7")
    swap(fabric, sm, "leaf1", "spare")
    wait_event(sm, "closed")
    if restart:
        sm = fabric.restart_sm(sm)
    assert not listed_off(sm)
    swap(fabric, sm, "spare", "leaf1")
    wait_active(fabric, ("leaf1", 1))
    wait_off(fabric, sm, OLD)
    assert row(sm, OLD)["disable_note"]["text"] == "ticket 7"


def test_a_replaced_switch_at_the_far_end_meets_a_port_that_is_still_listed(make_fabric):
    fabric = make_fabric(fat_tree(links=1, spares={"spare": 7}))
    sm = fabric.start_sm()
    disable(sm, ("leaf1", 5))
    swap(fabric, sm, "leaf1", "spare")
    wait_active(fabric, ("spare", 6))
    wait_off(fabric, sm, ("spine0", 2))
    assert 'should lead to "leaf1" port 5' in sm.cli("release", "spine0/2", check=False).stderr
    sm.cli("accept", "spine0/2")
    sm.cli("release", "spine0/2")
    wait_active(fabric, ("spare", 5))
    wait_row(sm, ("spare", 5), state="quiet", causes=[], drained=False)
    assert row(sm, ("spine0", 2))["peer"]["name"] == "spare"
