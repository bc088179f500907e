# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The guards judge the fabric as it is, and a link that is down by the peer that it had."""

import pytest

from harness import fat_tree, mad, wait_for
from links import HOUR, disables_left, events, name, row, sweep, wait_event, wait_off, wait_row
from steps import POLICY_ON, disables, flood, wait_active

# Each leaf has spine0 on port 5 and spine1 on port 6. leaf1 is on port 2 of each spine.
TWO_UPLINKS = fat_tree(links=1)
ONE_UPLINK = fat_tree(spines=1, links=1)
UNAWARE = {**POLICY_ON, "sweep_on_trap": False}  # OpenSM keeps its picture of the fabric


def verdict(fabric, sm, end):
    """Why the link is held, once it is sure that no port has been told to go off."""
    wait_for(lambda: row(sm, end)["state"] == "held" or disables(fabric), lambda: str(row(sm, end)))
    assert not disables(fabric)
    return wait_row(sm, end, state="held")["reason"]


def babble_across_a_cut(fabric, sm, end):
    port = fabric.port(*end)
    flood(fabric, port, 240)
    sweep(sm)
    fabric.sim.unplug(end)
    sweep(sm)
    flood(fabric, port, 20)


def test_an_only_uplink_is_held_while_it_is_down(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm(conf=POLICY_ON)
    babble_across_a_cut(fabric, sm, ("spine0", 2))
    assert "last path" in verdict(fabric, sm, ("spine0", 2))
    assert row(sm, ("spine0", 2))["peer"]["name"] == "leaf1"
    assert "last path" in sm.cli("disable", "spine0/2", check=False).stderr

    fabric.sim.plug(("spine0", 2), ("leaf1", 5))
    wait_active(fabric, ("leaf1", 5), ("host1-0", 1))


@pytest.mark.parametrize("end, peer", [(("leaf1", 2), "host1-1"), (("spine0", 2), "leaf1/5")],
                         ids=["host", "switch"])
def test_protect_covers_the_peer_of_a_link_that_is_down(make_fabric, end, peer):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm(conf=POLICY_ON, options={"protect": peer})
    babble_across_a_cut(fabric, sm, end)
    assert "protect list" in verdict(fabric, sm, end)


@pytest.mark.parametrize("end, options", [(("leaf1", 2), {"protect": "host1-1"}),
                                          (("spine0", 2), {})], ids=["protected", "only-uplink"])
def test_an_order_is_refused_for_a_link_that_is_down_and_never_trapped(make_fabric, end, options):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm(options=options)
    fabric.sim.unplug(end)
    sweep(sm)
    assert sm.cli("disable", name(end), check=False).returncode == 1
    assert not disables(fabric)


def test_a_link_that_is_down_is_still_disabled_if_no_guard_objects(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm(conf=POLICY_ON)
    babble_across_a_cut(fabric, sm, ("leaf1", 2))
    babble_across_a_cut(fabric, sm, ("spine0", 2))
    wait_off(fabric, sm, ("leaf1", 2), ("spine0", 2))


def test_the_last_peer_is_known_after_a_restart(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm(conf=POLICY_ON, options={"protect": "leaf1/5"})
    fabric.sim.unplug(("spine0", 2))
    sweep(sm)
    sm = fabric.restart_sm(sm)
    flood(fabric, fabric.port("spine0", 2), 251)
    assert "protect list" in verdict(fabric, sm, ("spine0", 2))


def test_a_port_that_never_had_a_link_has_no_peer_to_guard(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    fabric.sim.unplug(("spine0", 2))
    sm = fabric.start_sm(conf=POLICY_ON)
    flood(fabric, fabric.port("spine0", 2), 251)
    wait_off(fabric, sm, ("spine0", 2))


def test_an_uplink_that_has_bounced_is_brought_up_first(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm(conf=UNAWARE)
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 250)
    sweep(sm)
    # It comes back in Init, where it carries no data.
    fabric.sim.set_training_time(0)
    fabric.sim.unplug(("leaf1", 6))
    fabric.sim.plug(("leaf1", 6), ("spine1", 2))
    wait_row(sm, ("leaf1", 6), flaps=1)
    fabric.sim.start_capture()
    flood(fabric, port, 1)
    assert "last path" in wait_row(sm, ("leaf1", 5), state="held")["reason"]
    sweep(sm)
    sm.cli("disable", "leaf1/5")
    sets = [mad.PortInfo.unpack(each.data) for each in fabric.sim.captured()
            if each.method == mad.SET and each.attribute == mad.PORT_INFO]
    assert [info.disabled for info in sets if info.disabled or info.state == mad.ACTIVE] == \
           [False, False, True]


@pytest.mark.parametrize("fail", [
    pytest.param(lambda fabric: fabric.sim.unplug(("leaf1", 6)), id="pulled"),
    pytest.param(lambda fabric: fabric.sim.power_off("spine1"), id="spine-off")])
def test_the_other_uplink_fails_just_before_the_last_trap(make_fabric, fail):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm(conf=UNAWARE)
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 250)
    sweep(sm)
    fail(fabric)
    flood(fabric, port, 1)
    assert "last path" in verdict(fabric, sm, ("leaf1", 5))
    assert disables_left(sm) == 10


def test_an_order_is_refused_if_the_way_round_has_failed_further_up(make_fabric):
    fabric = make_fabric(fat_tree(leaves=2, links=1))
    sm = fabric.start_sm(conf=UNAWARE)
    fabric.sim.unplug(("leaf0", 6), quiet=True)
    sm.reply("disable", port="leaf1/5")
    wait_for(lambda: disables(fabric) or events(sm, "disable-failed"), "the outcome")
    assert not disables(fabric)
    assert "last path" in wait_row(sm, ("leaf1", 5), pending=None)["failure"]


def test_the_command_says_why_an_order_that_was_taken_has_failed(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm(conf=UNAWARE)
    fabric.sim.unplug(("leaf1", 6), quiet=True)
    result = sm.cli("disable", "leaf1/5", check=False, env={"TRAPGUARD_TIMEOUT": "5s"})
    assert result.returncode == 1 and "last path" in result.stderr


def test_another_way_round_is_found_if_the_first_has_failed(make_fabric):
    fabric = make_fabric(fat_tree(spines=3, links=1))
    sm = fabric.start_sm(conf=UNAWARE)
    fabric.sim.unplug(("leaf1", 6), quiet=True)
    sm.cli("disable", "leaf1/5")
    wait_off(fabric, sm, ("spine0", 2))
    assert fabric.sim.port_state(("leaf1", 7)).active


@pytest.mark.expect_errors("ERR 1107")  # OpenSM's own routes lead astray too
def test_a_route_that_leads_to_another_switch_now_disables_nothing_there(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm(conf=UNAWARE)
    fabric.sim.set_training_time(0)
    for number in 2, 3:
        fabric.sim.unplug(("spine0", number))
    fabric.sim.plug(("spine0", 2), ("leaf2", 5))
    fabric.sim.plug(("spine0", 3), ("leaf1", 5))
    sm.ask("disable", port="leaf1/2")
    wait_event(sm, "disabling")
    sweep(sm)
    wait_for(lambda: disables(fabric), "a Set")
    assert list(disables(fabric)) == [("leaf1", 2)]
    wait_off(fabric, sm, ("leaf1", 2))


def test_of_two_orders_under_way_for_the_last_two_uplinks_one_is_refused(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm(conf=UNAWARE)
    fabric.sim.delay(HOUR, "leaf1")
    sm.ask("disable", port="leaf1/5")
    with pytest.raises(RuntimeError, match="last path"):
        sm.ask("disable", port="spine1/2")
    fabric.sim.delay(0, "leaf1")
    wait_off(fabric, sm, ("spine0", 2))
