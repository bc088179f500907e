# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Links, cables and power on the strict simulator, as stock OpenSM and the diagnostics see them."""

import re
import signal

import pytest

from harness import Mad, fat_tree, from_cables, mad, wait_for
from steps import POLICY_ON, flood, ibportstate, wait_active, wait_routed_around

HOUR = 3_600_000
UPLINK, FAR_END = ("leaf0", 5), ("spine0", 1)
TO_LEAF1 = "0,1,7,3"  # through spine1


@pytest.fixture
def fabric(make_fabric):
    return make_fabric(fat_tree(spares={"spare": 9}))


@pytest.fixture
def sm(fabric):
    return fabric.start_sm(plugins=())


def fields(fabric, *argv):
    return dict(re.findall(r"^(\w+):\.*(.*)$", fabric.run("", *argv).stdout, re.MULTILINE))


def states(fabric, port):
    info = fields(fabric, "smpquery", "portinfo", port.lid, port.number)
    return info["LinkState"], info["PhysLinkState"]


def sweep_after(sm, action, *arguments):
    start = sm.log.size()
    action(*arguments)
    sm.wait_log("SUBNET UP", since=start)


def disable(fabric, sm, end):
    port = fabric.port(*end)
    sweep_after(sm, ibportstate, fabric, port, "disable")
    return port


def test_a_disabled_port_is_down_and_its_link_carries_nothing(fabric, sm):
    far = fabric.port(*FAR_END)
    assert fabric.run("", "smpquery", "-D", "nodedesc", "0,1,5").stdout.endswith("spine0\n")
    port = disable(fabric, sm, UPLINK)

    wait_routed_around(fabric, port)
    assert states(fabric, port) == ("Down", "Disabled")
    assert states(fabric, far) == ("Down", "Polling")
    assert fabric.run("", "smpquery", "-D", "nodedesc", "0,1,5", check=False).returncode
    assert sm.log.lines(rf"num:128 .* from LID:{port.lid} ")


def test_stock_opensm_disables_a_babbling_port_and_loses_the_host(fabric):
    sm = fabric.start_sm(plugins=(), conf={"single_thread": True, **POLICY_ON})
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 251)
    sm.wait_log("Removed port with GUID.* of node:host1-1")
    assert fabric.sim.port_state(port).disabled
    assert not any(one.refused for end in fabric.topology.peers
                   for one in fabric.sim.port_sets(end))


def test_it_stays_disabled_through_recabling_and_restarts(fabric, sm):
    fabric.sim.set_training_time(0)
    port = disable(fabric, sm, UPLINK)
    fabric.sim.console('Unlink "leaf0"[5]')
    fabric.sim.console('ReLink "leaf0"[5]')
    assert states(fabric, port) == ("Down", "Disabled")
    fabric.sim.unplug(port)
    fabric.sim.plug(port, ("spare", 1))
    for kill in False, True:
        sm = fabric.restart_sm(sm, kill=kill)
        assert states(fabric, port) == ("Down", "Disabled")
    assert fabric.sim.port_state(("spare", 1)).state == mad.DOWN

    sweep_after(sm, ibportstate, fabric, port, "enable")
    assert states(fabric, port) == ("Active", "LinkUp")
    assert fabric.peer(port).node.name == "spare"


def test_an_enabled_link_trains_and_a_second_enable_restarts_that(fabric, sm):
    port = disable(fabric, sm, UPLINK)
    sm.close()
    fabric.sim.set_training_time(HOUR)
    for restarts in 0, 1:
        ibportstate(fabric, port, "enable")
        state = fabric.sim.port_state(port)
        assert (state.training, state.restarts) == (True, restarts)
    assert states(fabric, port) == ("Down", "Polling")

    fabric.sim.set_training_time(1)
    wait_for(lambda: states(fabric, port) == ("Initialize", "LinkUp"), "the link")
    assert fabric.sim.port_state(FAR_END).state == mad.INIT


def test_enabling_the_other_end_does_not_help(fabric, sm):
    fabric.sim.set_training_time(0)
    disable(fabric, sm, UPLINK)
    ibportstate(fabric, fabric.port(*FAR_END), "enable")
    assert fabric.sim.port_state(FAR_END).state == mad.DOWN


@pytest.mark.parametrize("end", [("host1-0", 1), ("leaf0", 1)])
def test_no_answer_returns_over_the_link_that_was_disabled(fabric, sm, end):
    port = fabric.port(*end)
    sm.close()
    assert fabric.run("", "ibportstate", port.lid, port.number, "disable", check=False).returncode
    assert fabric.sim.port_state(end).disabled


def test_link_downed_counts_at_both_ends_until_it_is_cleared(fabric, sm):
    def downed(port, *options):
        return fields(fabric, "perfquery", *options, port.lid, port.number)["LinkDownedCounter"]

    near, far = fabric.port("leaf1", 2), fabric.port("host1-1")
    sweep_after(sm, fabric.sim.unplug, near)
    sweep_after(sm, fabric.sim.plug, near, far)
    disable(fabric, sm, ("leaf1", 2))
    sweep_after(sm, ibportstate, fabric, near, "enable")
    assert (downed(near), downed(far), downed(fabric.port("leaf1", 3))) == ("2", "2", "0")
    assert (downed(near, "-r"), downed(near), downed(far)) == ("2", "0", "2")


def test_a_quiet_unplug_raises_no_trap(fabric, sm):
    fabric.sim.unplug(("leaf1", 2), quiet=True)
    sweep_after(sm, fabric.sim.unplug, ("leaf2", 2))
    assert [line.split("LID:")[1].split()[0] for line in sm.log.lines("num:128 .* TID")] == [
        str(fabric.node("leaf2").lid)]
    sm.wait_log("Removed port with GUID.* of node:host1-1")


def test_a_host_moves_and_a_spare_switch_takes_the_place_of_another(make_fabric):
    fabric = make_fabric(from_cables(
        [(("host0", 1), ("a", 1)), (("a", 2), ("b", 1)), (("b", 2), ("host1", 1))],
        ports={"a": 3, "c": 2}))
    sm = fabric.start_sm(plugins=())
    sweep_after(sm, fabric.sim.unplug, ("a", 2))
    fabric.sim.unplug(("host1", 1))
    sweep_after(sm, fabric.sim.plug, ("a", 3), ("c", 1))
    sweep_after(sm, fabric.sim.plug, ("c", 2), ("host1", 1))

    assert fabric.run("", "smpquery", "-D", "nodedesc", "0,1,3,2").stdout.endswith("host1\n")
    assert str(fabric.peer(fabric.port("host1"))) == "c/2"
    assert ("b", 1) not in fabric.topology.peers


def test_a_reset_switch_has_lost_everything(fabric):
    sm = fabric.start_sm(plugins=(), conf={"m_key": "0x77", "m_key_protection_level": 2})
    disable(fabric, sm, ("leaf1", 5))
    fabric.sim.console('PerformanceSet "leaf1"[2] PortCounters.SymbolErrorCounter=9')
    sm.kill()
    fabric.sim.power_cycle("leaf1")
    wait_for(lambda: fabric.sim.port_state(("leaf1", 5)).state == mad.INIT, "the links")

    own = fields(fabric, "smpquery", "-K", "-D", "portinfo", TO_LEAF1, 0)
    assert [int(own[name], 0) for name in ("Lid", "SMLid", "Mkey", "ProtectBits", "GidPrefix")] == [
        0] * 5
    switch = fields(fabric, "smpquery", "-D", "switchinfo", TO_LEAF1)
    assert (switch["LinearFdbTop"], switch["StateChange"]) == ("0", "1")
    for number in range(1, 9):
        info = fields(fabric, "smpquery", "-D", "portinfo", TO_LEAF1, number)
        assert (info["LinkState"], info["PhysLinkState"]) == ("Initialize", "LinkUp")
    get = Mad.smp(mad.GET, mad.LINEAR_FORWARDING_TABLE)
    assert fabric.client("leaf1").call(get, 0xFFFF, 0xFFFF).data == b"\xff" * 64

    fabric.restart_sm(sm)
    counters = fields(fabric, "perfquery", fabric.node("leaf1").lid, 2)
    assert (counters["SymbolErrorCounter"], counters["LinkDownedCounter"]) == ("0", "0")
    assert fields(fabric, "perfquery", fabric.node("host1-1").lid, 1)["LinkDownedCounter"] == "1"


@pytest.mark.parametrize("name", ["leaf1", "host1-0"])
def test_a_node_is_gone_while_it_is_off(fabric, sm, name):
    port = fabric.port(name)
    fabric.sim.power_off(name)
    fabric.sim.set_training_time(0)
    sm.wait_log(f"Removed port with GUID.* of node:{name}")
    assert (fabric.sim.port_state(port).state, fabric.sim.port_state(port).lid) == (mad.DOWN, 0)

    fabric.sim.power_on(name)
    wait_active(fabric, port)
    assert fabric.sim.port_state(port).lid == port.lid


def test_opensm_restores_a_switch_that_is_back_before_it_was_missed(fabric, sm):
    port = disable(fabric, sm, ("leaf1", 2))
    fabric.sim.set_training_time(0)
    sm.freeze()
    fabric.sim.power_cycle("leaf1")
    sweep_after(sm, sm.send_signal, signal.SIGCONT)

    wait_active(fabric, port)
    assert not sm.log.lines("Removed port with GUID.* of node:leaf1")
    assert fabric.routed_lids(port) == {fabric.node("host1-1").lid}
