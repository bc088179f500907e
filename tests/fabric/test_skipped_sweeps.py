# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A sweep that is skipped for a flapping link leaves nothing undone that stock OpenSM would do."""

import pytest

import tables
from detours import heavy_sweeps, join_all, roots
from faults import with_spares
from harness import fat_tree, wait_for
from harness.topology import recabled, three_levels
from links import damp, events, flap_damped, name, row, sweep, wait_cleared, wait_event, wait_row
from steps import wait_active
from stock import Comparison

UPLINK, PEER, NEW_HOST = ("leaf1", 5), ("spine0", 3), ("host9-0", 1)
# Each of these ports leads to a spine of its own.
EIGHT_SPINES, UPLINKS = {"leaves": 4, "spines": 8, "links": 1}, [("leaf1", 5 + i) for i in range(8)]


def bounce_together(fabric, sm, ends):
    """The engine routes while they are down."""
    cables = {end: fabric.topology.peers[end] for end in ends}
    flaps, ups = {end: row(sm, end)["flaps"] for end in ends}, len(events(sm, "up"))
    sweep(sm)
    sweeps = heavy_sweeps(sm)
    for end in ends:
        fabric.sim.unplug(end)
    for end in ends:
        wait_row(sm, end, flaps=flaps[end] + 1)
    sm.wait_log("SUBNET UP", sweeps + 1)
    for cable in cables.items():
        fabric.sim.plug(*cable)
    wait_event(sm, "up", ups + len(ends))


def pull_damped(fabric, sm):
    damp(fabric, sm, UPLINK)
    sweeps = heavy_sweeps(sm)
    fabric.sim.unplug(UPLINK)
    wait_row(sm, UPLINK, flaps=5)
    wait_cleared(fabric, UPLINK[0], PEER[0])
    assert heavy_sweeps(sm) == sweeps


def add_host(fabric):
    fabric.sim.plug(("leaf2", 9), NEW_HOST)
    wait_active(fabric, NEW_HOST)


def add_group(fabric):
    join_all(fabric, "host1-1", "host2-1")


@pytest.mark.parametrize("add", [add_host, add_group])
def test_no_old_top_of_a_table_is_written_back(make_fabric, add):
    tree = with_spares(fat_tree())
    fabric = make_fabric(recabled(tree, tree.peers, {"leaf1": 36}))
    sm = fabric.start_sm()
    pull_damped(fabric, sm)
    before = tables.read(fabric).tops["leaf1"]

    fabric.sim.delay(20, "leaf1")  # so the plugin reads its ports for most of a second
    fabric.sim.plug(UPLINK, PEER)
    wait_cleared(fabric, "spine0")
    wait_for(lambda: len(events(sm, "up")) == 5, "the link's return")
    add(fabric)
    fabric.sim.delay(0, "leaf1")
    flap_damped(fabric, sm, UPLINK)  # it is counted only after the reading before has ended
    tops = tables.read(fabric).tops
    assert tops["leaf1"] == tops["leaf2"] != before


@pytest.mark.parametrize("engine", ["ftree", "updn"])
def test_every_switch_reaches_the_sm(make_fabric, engine):
    fabric = make_fabric(three_levels())
    conf = {"routing_engine": engine, **roots(fabric, "core")}
    sm = fabric.start_sm(conf=conf)
    for _ in range(3):
        bounce_together(fabric, sm, [("leaf0", 3)])
    comparison = Comparison(fabric, sm, conf)
    comparison.wait_no_worse()
    assert len(tables.read(fabric).reaching_sm()) == 16
    fabric.sim.unplug(("spine2", 3))  # both its ends were cut off from the SM
    comparison.wait_no_worse()


def test_the_floor_counts_the_links_that_went_together(make_fabric):
    fabric = make_fabric(fat_tree(**EIGHT_SPINES))
    sm = fabric.start_sm()
    for _ in range(3):
        bounce_together(fabric, sm, UPLINKS[1:])
    Comparison(fabric, sm).wait_no_worse()
    wait_for(lambda: len(tables.read(fabric).loads().keys() & UPLINKS) == 4, "four uplinks in use")


def test_a_damped_link_is_brought_up_once_it_is_needed(make_fabric):
    fabric = make_fabric(fat_tree(**EIGHT_SPINES))
    sm = fabric.start_sm()
    damp(fabric, sm, UPLINK)
    assert not fabric.sim.port_state(UPLINK).active
    sm.cli("drain", *map(name, UPLINKS[1:5]))
    wait_active(fabric, UPLINK)
    wait_for(lambda: tables.read(fabric).crossing(UPLINK), "routes on the link")


@pytest.mark.parametrize("other", [NEW_HOST, ("leaf2", 9)], ids=name)
def test_another_cable_in_a_damped_port_comes_up(make_fabric, other):
    fabric = make_fabric(with_spares(fat_tree()))
    sm = fabric.start_sm()
    pull_damped(fabric, sm)
    fabric.sim.plug(UPLINK, other)
    wait_active(fabric, UPLINK, other)
    Comparison(fabric, sm).wait_no_worse()
    wait_row(sm, UPLINK, causes=[] if other == NEW_HOST else ["miswired"])
