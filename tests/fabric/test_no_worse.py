# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Loads, rates, sweeps and switches of OpenSM's own are no worse with the plugin than without."""

import pytest

import tables
from detours import engine, heavy_sweeps, join_all, make_noisy
from harness import fat_tree, wait_for
from harness.paths import TEST_LIBS
from links import HOUR, damp, events, name, really_off, row, sweep, wait_event, wait_row
from steps import POLICY_ON, flood, wait_active, wait_routed_around
from stock import Comparison

UPLINK = "leaf1", 5
SWEEP_OFF = "OpenSM's console has turned sweeps off"


def test_loads_are_even_when_links_return(make_fabric):
    fabric = make_fabric(fat_tree(leaves=4, spines=8, links=1))
    sm, uplinks = fabric.start_sm(), [("leaf1", 5 + i) for i in range(8)]
    sm.cli("drain", *map(name, uplinks[:4]))
    cables = {end: fabric.topology.peers[end] for end in uplinks[5:]}
    for end in cables:
        fabric.sim.unplug(end)
    sweep(sm)
    for cable in cables.items():
        fabric.sim.plug(*cable)
    wait_active(fabric, *cables)
    for _ in range(2):
        Comparison(fabric, sm).wait_no_worse()
        assert list(map(tables.read(fabric).crossing, uplinks)) == [0] * 4 + [24] * 4
        sweep(sm)


@pytest.mark.parametrize("order", [1, -1])
def test_an_uplink_that_leads_nowhere_does_not_count(make_fabric, order):
    fabric = make_fabric(fat_tree(leaves=3, spines=4, links=1))
    sm = fabric.start_sm()
    # Without the first two, spine0 has only leaf1.
    for end in [("leaf0", 5), ("leaf2", 5), ("leaf1", 6), ("leaf1", 7)][::order]:
        flood(fabric, fabric.port(*end), 11)
        wait_row(sm, end, state="noisy")
    wait_event(sm, "kept")
    sweep(sm)
    assert sum(end[0] == "leaf1" for end in tables.read(fabric).loads()) == 2


@pytest.mark.parametrize("narrow, weighted", [(True, True), (True, False), (False, True)])
def test_no_route_moves_onto_a_worse_spine(make_fabric, narrow, weighted):
    fabric = make_fabric(fat_tree(leaves=4, spines=3, links=1))
    worse, weights = [(f"leaf{leaf}", 7) for leaf in range(4)], fabric.folder / "weights"
    for end in worse * narrow:
        fabric.sim.narrow(end)
    weights.write_text("".join(f"{fabric.topology.guid(leaf):#x} {port} 9\n" for leaf, port in worse * weighted))
    sm = fabric.start_sm(conf={"hop_weights_file": weights})
    before = tables.read(fabric)
    make_noisy(fabric, sm, UPLINK)
    after = tables.read(fabric)
    assert not after.crossing(UPLINK)
    assert list(map(after.crossing, worse)) == list(map(before.crossing, worse))


def test_no_sweep_waits_for_an_smp_of_ours(fabric):
    sm = fabric.start_sm(conf={"transaction_timeout": 60_000})
    fabric.sim.delay(HOUR, "spine1")
    fabric.sim.start_capture()
    sm.reply("drain", port="leaf1/7")
    wait_for(lambda: len(fabric.sim.captured()) >= 2, "the plugin to ask both switches")
    for end in [end for end in fabric.topology.peers if end[0] == "spine1"]:
        fabric.sim.unplug(end, quiet=True)
    sweep(sm)
    tables.wait_whole(fabric, 12)
    fabric.sim.delay(0, "spine1")


def test_nothing_is_sent_under_a_lock(fabric):
    sm = fabric.start_sm(preload=[str(TEST_LIBS / "liblock-check.so")])
    end = join_all(fabric, "host0-1", "host1-1", "host2-1").tree_links()[0]
    sm.cli("disable", name(end))
    assert not tables.read(fabric).groups_on(end)
    damp(fabric, sm, ("leaf2", 8))


def test_under_observe_opensm_routes_around_and_disables_by_itself(fabric):
    # Stock's count is exact only when one thread takes the traps.
    sm = fabric.start_sm(options={"observe": "yes"}, conf={**POLICY_ON, "single_thread": True})
    port, subscriber = fabric.port(*UPLINK), fabric.subscriber("host2-0")
    flood(fabric, port, 11)
    wait_routed_around(fabric, port)
    assert len(sm.log.lines("log_trap_info")) == 11
    subscriber.wait_reports(10, port)
    wait_row(sm, UPLINK, state="noisy")
    for order in "disable", "drain":
        assert "refused: observe" in sm.cli(order, "leaf2/7", check=False).stderr
    sweep(sm)
    fabric.trap(port, 240)
    wait_for(lambda: really_off(fabric), "OpenSM to disable the link")
    assert not events(sm, "disabling")


def test_under_observe_the_plugin_sets_nothing_and_asks_for_no_sweep(make_fabric):
    def sets_and_sweeps(**keys):
        fabric = make_fabric()
        sm = fabric.start_sm(conf={"single_thread": True}, **keys)
        flood(fabric, fabric.port(*UPLINK), 11)
        sm.wait_log("SUBNET UP", 2)
        flood(fabric, fabric.port(*UPLINK), 100)
        return tables.read(fabric).unicast, heavy_sweeps(sm)

    assert sets_and_sweeps(options={"observe": "yes"}) == sets_and_sweeps(plugins=())


def console(sm, command):
    prompts = sm.stdout.text().count("OpenSM $")
    sm.popen.stdin.write(f"{command}\n".encode())
    sm.popen.stdin.flush()
    wait_for(lambda: sm.stdout.text().count("OpenSM $") > prompts, "the next prompt")


def test_sweep_off_stops_every_change_until_sweep_on(fabric):
    sm = fabric.start_sm(conf={**POLICY_ON, "console": "local"})
    sm.cli("disable", "leaf2/5")
    sweep(sm)
    off = really_off(fabric)
    console(sm, "sweep off")
    fabric.sim.start_capture()
    flood(fabric, fabric.port(*UPLINK), 251)
    wait_row(sm, UPLINK, state="held", reason=SWEEP_OFF)
    wait_for(lambda: (row(sm, UPLINK)["left"] or {}).get("why") == SWEEP_OFF, "the routes' reason")
    for order, port in ("disable", "leaf2/7"), ("drain", "leaf2/7"), ("release", "leaf2/5"):
        assert f"refused: {SWEEP_OFF}" in sm.cli(order, port, check=False).stderr
    assert not tables.table_sets(fabric) and really_off(fabric) == off

    console(sm, "sweep on")
    wait_routed_around(fabric, fabric.port(*UPLINK))


def test_a_standby_is_guarded_with_ignore_other_sm(fabric):
    master = fabric.start_sm(conf={"sm_priority": 10, "ignore_other_sm": True})
    fabric.start_sm("host2-3", conf={"sm_priority": 1}, wait=False).wait_standby()
    sweep(master)
    assert "standby" in master.cli("disable", "leaf2/4", check=False).stderr
    assert not really_off(fabric)


def test_an_engine_that_opensm_does_not_have_is_told_of(fabric):
    sm = fabric.start_sm(conf={"routing_engine": "ar_updn"})
    assert wait_event(sm, "engine")["detail"] == "minhop routes the fabric, in place of ar_updn"
    assert engine(sm) == "minhop"
