# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Trap 128: links that die, and links that keep coming back. All is read from the switches."""

import pytest

import tables
from detours import heavy_sweeps, join_all, roots
from harness import Log, fat_tree, wait_for
from links import (EARLY_TRAP, HOUR, damp, disable, end_of, events, flap, flap_damped, name, row, sweep,
                   wait_event, wait_off, wait_row)
from steps import POLICY_ON, wait_active

# Two cables from each leaf to each spine: ports 5 and 6 to spine0, 7 and 8 to spine1.
UPLINK, PEER, HOST_PORT = ("leaf1", 5), ("spine0", 3), ("leaf1", 2)


def test_the_port_is_named_though_it_is_back(fabric):
    sm = fabric.start_sm()
    fabric.sim.set_training_time(0)
    fabric.sim.unplug(UPLINK, quiet=True)
    fabric.sim.plug(UPLINK, PEER)
    down = wait_event(sm, "down")
    assert {end_of(down), end_of(down["peer"])} == {UPLINK, PEER} and "back" in down["detail"]
    wait_row(sm, UPLINK, flaps=1, causes=[])
    wait_active(fabric, UPLINK)
    sweep(sm)
    assert row(sm, PEER)["flaps"] == len(events(sm, "down")) == 1
    assert tables.read(fabric).crossing(UPLINK)
    assert sm.cli("status", "--nagios").stdout.startswith("TRAPGUARD OK")


def test_routes_leave_a_dead_link_before_the_sweep_ends(fabric):
    sm = fabric.start_sm(conf={"transaction_timeout": 60_000})
    before = tables.read(fabric)
    fabric.sim.delay(HOUR, "host2-3")  # discovery waits for it
    fabric.sim.unplug(UPLINK)
    wait_row(sm, UPLINK, routed_around=True)
    leaf, spine = fabric.port(*UPLINK), fabric.port(*PEER)
    hosts = {lids[0] for host, lids in before.lids.items() if tables.is_host(host)}
    assert not (fabric.routed_lids(leaf) | fabric.routed_lids(spine)) & hosts
    assert heavy_sweeps(sm) == 1
    fabric.sim.delay(0, "host2-3")
    sm.wait_log("SUBNET UP", 2)
    tables.assert_no_worse(before, tables.read(fabric))


@pytest.mark.parametrize("conf", [{}, {"use_ucast_cache": True}, {"routing_engine": "updn"},
                                  {"routing_engine": "ftree"}], ids=str)
def test_further_flaps_cause_no_routing_and_no_sweep(fabric, conf):
    sm = fabric.start_sm(conf=conf | (roots(fabric, "spine") if "routing_engine" in conf else {}))
    before = join_all(fabric, "host0-1", "host1-1", "host2-1")
    damp(fabric, sm, UPLINK)
    damped, sweeps = tables.read(fabric), heavy_sweeps(sm)
    assert not damped.crossing(UPLINK)
    tables.assert_no_worse(before, damped)

    fabric.sim.start_capture()
    flap_damped(fabric, sm, UPLINK, 6)
    assert row(sm, UPLINK)["flaps"] == row(sm, PEER)["flaps"] == 10
    assert heavy_sweeps(sm) == sweeps and not tables.table_sets(fabric)
    assert [item["causes"] for item in sm.ask("ports")] == [["flapping"]]
    status = sm.cli("status", "--nagios", check=False)
    assert status.returncode == 1 and "WARNING - 1 flapping" in status.stdout

    sm.cli("release", name(UPLINK))
    wait_active(fabric, UPLINK, PEER)
    wait_for(lambda: tables.read(fabric).crossing(UPLINK), "the routes to return")


def test_subscribers_and_plugins_hear_of_a_damped_link_too(fabric):
    sm = fabric.start_sm(plugins=("trapguard", "recorder"), options={"flap_count": 2})
    flap(fabric, sm, UPLINK, 2)
    sweep(sm)
    flap_damped(fabric, sm, UPLINK)
    subscriber, record, leaf = fabric.subscriber("host2-0"), Log(sm.folder / "recorder.log"), fabric.node("leaf1")
    start, sweeps = record.size(), heavy_sweeps(sm)
    flap_damped(fabric, sm, UPLINK)
    reports = subscriber.wait_reports(3, number=128)
    assert leaf.gid in {report.notice.issuer_gid for report in reports}
    record.wait(f"^trap 128 .* issuer {fabric.topology.guid('leaf1'):#x}", since=start)
    assert heavy_sweeps(sm) == sweeps


def test_another_port_is_acted_on_after_ten_traps(fabric):
    sm = fabric.start_sm()
    before = tables.read(fabric)
    damp(fabric, sm, UPLINK)
    flap_damped(fabric, sm, UPLINK, 6)
    sweeps = heavy_sweeps(sm)
    fabric.sim.unplug(HOST_PORT)
    sm.wait_log("SUBNET UP", sweeps + 1)
    with pytest.raises(LookupError):
        fabric.node("host1-1")
    fabric.sim.plug(HOST_PORT, ("host1-1", 1))
    wait_active(fabric, HOST_PORT)
    tables.assert_no_worse(before, tables.read(fabric))


def test_opensm_reaches_every_switch_while_a_damped_link_is_down(make_fabric):
    fabric = make_fabric(fat_tree(links=1))
    sm = fabric.start_sm()
    end = "leaf0", 5  # discovery comes this way first
    damp(fabric, sm, end)
    sweeps, start = heavy_sweeps(sm), sm.log.size()
    fabric.sim.unplug(end)
    wait_row(sm, end, flaps=5)
    join_all(fabric, "host0-1", "host1-1", "host2-1")
    assert not sm.log.lines("ERR", start) and heavy_sweeps(sm) == sweeps


def test_an_only_uplink_is_brought_up_each_time(make_fabric):
    fabric = make_fabric(fat_tree(spines=1, links=1))
    sm = fabric.start_sm()
    before, end = tables.read(fabric), ("spine0", 2)
    for count in range(1, 7):
        downs = len(events(sm, "down"))
        fabric.sim.unplug(end)
        wait_event(sm, "down", downs + 1)
        fabric.sim.plug(end, UPLINK)
        wait_active(fabric, end, UPLINK)
        wait_row(sm, end, flaps=count)
    assert row(sm, end)["causes"] == ["flapping"]
    wait_for(lambda: tables.read(fabric).routes() == before.routes(), "every route")


def test_it_returns_after_a_clean_time(fabric):
    sm = fabric.start_sm()
    damp(fabric, sm, UPLINK)
    sm.set_options(flap_quiet="1s")
    sm.cli("reload")
    assert "flapping" in wait_event(sm, "recovered")["detail"]
    wait_active(fabric, UPLINK, PEER)
    wait_for(lambda: tables.read(fabric).crossing(UPLINK), "the routes to return")


def test_damping_outlasts_a_restart(fabric):
    sm = fabric.start_sm()
    damp(fabric, sm, UPLINK)
    sm = fabric.restart_sm(sm)
    wait_row(sm, UPLINK, causes=["flapping"], flaps=4, routed_around=True)
    assert not tables.read(fabric).crossing(UPLINK)


@pytest.mark.expect_errors(EARLY_TRAP)
def test_reboots_and_our_own_orders_count_against_no_cable(fabric):
    sm = fabric.start_sm()
    for _ in range(3):
        for switch in "spine1", "leaf1":
            fabric.sim.power_cycle(switch)
            wait_active(fabric, *(end for end in fabric.topology.peers if end[0] == switch))
            sweep(sm)
        disable(sm, UPLINK)
        sm.cli("release", name(UPLINK))
        wait_active(fabric, UPLINK)
    flap(fabric, sm, ("leaf2", 1))
    assert {end: flaps for end in fabric.topology.peers
            if end[0].startswith("leaf") and (flaps := row(sm, end)["flaps"])} == {("leaf2", 1): 1}


def test_a_host_whose_link_flaps_is_listed_and_comes_up(fabric):
    sm = fabric.start_sm(conf=POLICY_ON, options={"on_flapping": "disable"})
    for count in range(1, 9):
        fabric.sim.unplug(HOST_PORT)
        wait_row(sm, HOST_PORT, flaps=count)
        fabric.sim.plug(HOST_PORT, ("host1-1", 1))
        wait_active(fabric, HOST_PORT, ("host1-1", 1))
    assert [(end_of(item), item["causes"]) for item in sm.ask("ports")] == [(HOST_PORT, ["flapping"])]
    assert "8 losses of link" in sm.cli("ports", "--state", "flapping").stdout


@pytest.mark.parametrize("options", [{"on_flapping": "report"}, {"observe": "yes"}], ids=str)
def test_a_link_that_is_only_reported_gets_its_routes_back(fabric, options):
    sm = fabric.start_sm(options=options)
    flap(fabric, sm, UPLINK, 3)
    wait_active(fabric, UPLINK)
    wait_for(lambda: tables.read(fabric).crossing(UPLINK), "the routes to return")
    assert row(sm, UPLINK)["causes"] == ["flapping"]


def test_disable_needs_the_policy(fabric):
    sm = fabric.start_sm(options={"on_flapping": "disable"})
    damp(fabric, sm, UPLINK)
    wait_off(fabric, sm)
    sm.reconfigure(**POLICY_ON)
    wait_off(fabric, sm, PEER)
    assert row(sm, UPLINK)["reason"].startswith("flapping: 3 losses")
