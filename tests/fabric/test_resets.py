# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A reset switch enables all its ports. That is no operator's wish, as `ibportstate enable` is."""

import pytest

from harness import fat_tree, mad, wait_for
from links import (EARLY_TRAP, babble, disable, disables_left, events, move, name, row, sets_of,
                   sweep, wait_off, wait_row)
from steps import POLICY_ON, ibportstate, wait_active

HOST, PORT, OTHER = ("host1-1", 1), ("leaf1", 2), ("leaf1", 3)

pytestmark = pytest.mark.expect_errors(EARLY_TRAP)


def wait_verdict(sm, count=1):
    """The events that say what became of links that were found on."""
    wait_for(lambda: len(events(sm, "reset", "enabled")) >= count, "the link to be found on")
    return sorted(item["event"] for item in events(sm, "reset", "enabled"))


def test_links_are_disabled_again_at_no_cost(fabric):
    sm = fabric.start_sm(conf={**POLICY_ON, "m_key": "0x1234", "m_key_protection_level": 2},
                         options={"max_disables": 1})
    babble(fabric, sm, PORT)
    disable(sm, OTHER, note="ticket 7")
    before = [row(sm, end) for end in (PORT, OTHER)]
    fabric.sim.power_off("host1-1")  # so one of the ports comes back without a link
    sweep(sm)
    fabric.sim.power_cycle("leaf1")
    assert wait_verdict(sm, 2) == ["reset", "reset"]
    wait_off(fabric, sm, PORT, OTHER)
    for was, end in zip(before, (PORT, OTHER)):
        for key in "reason", "since", "disable_note", "traps":
            assert row(sm, end)[key] == was[key]

    sm.set_options(max_disables=2)
    sm.ask("reload")
    assert disables_left(sm) == 1


def test_a_reset_while_opensm_is_down(make_fabric):
    fabric = make_fabric(fat_tree(links=1))
    sm = fabric.start_sm()
    disable(sm, PORT)
    disable(sm, ("leaf2", 5))
    sm.close()
    fabric.sim.set_training_time(0)
    fabric.sim.power_cycle("leaf1")
    fabric.sim.power_cycle("spine0")
    sm = fabric.restart_sm(sm)
    assert wait_verdict(sm, 2) == ["reset", "reset"]
    wait_off(fabric, sm, PORT, ("spine0", 3))


def test_a_reset_is_remembered_if_opensm_is_killed_before_it_has_acted(fabric):
    sm = fabric.start_sm()
    disable(sm, PORT)
    fabric.sim.power_cycle("leaf1")
    assert wait_verdict(sm) == ["reset"]
    wait_active(fabric, ("leaf1", 1))
    sm = fabric.restart_sm(sm, kill=True)
    wait_off(fabric, sm, PORT)


def test_a_link_that_has_become_the_last_path_is_held_until_it_is_not(make_fabric):
    fabric = make_fabric(fat_tree(links=1))
    sm = fabric.start_sm()
    disable(sm, ("spine0", 2))
    fabric.sim.unplug(("leaf1", 6))
    sweep(sm)
    fabric.sim.power_cycle("spine0")
    assert wait_verdict(sm) == ["reset"]
    held = wait_row(sm, ("spine0", 2), state="held")
    assert "last path" in held["reason"] and held["pending"] == "disable"
    wait_active(fabric, ("spine0", 2), ("leaf1", 1))
    assert len(sets_of(fabric, ("spine0", 2), mad.DISABLED)) == 1

    fabric.sim.plug(("leaf1", 6), ("spine1", 2))
    wait_off(fabric, sm, ("spine0", 2))


def test_a_link_that_is_protected_by_now_is_held_and_can_be_released(fabric):
    sm = fabric.start_sm()
    disable(sm, PORT)
    sm.set_options(protect="host1-1")
    sm.ask("reload")
    fabric.sim.power_cycle("leaf1")
    assert "protect list" in wait_row(sm, PORT, state="held")["reason"]
    sm.cli("release", name(HOST))
    assert wait_row(sm, PORT, state="quiet")["pending"] is None
    wait_active(fabric, PORT)


def test_ibportstate_releases_a_link_whose_switch_was_reset_earlier(fabric):
    sm = fabric.start_sm()
    disable(sm, PORT)
    fabric.sim.power_cycle("leaf1")
    assert wait_verdict(sm) == ["reset"]
    wait_off(fabric, sm, PORT)
    sweep(sm)
    ibportstate(fabric, fabric.port(*PORT), "enable")
    wait_active(fabric, PORT)
    assert wait_verdict(sm, 2) == ["enabled", "reset"]
    wait_off(fabric, sm)


def test_ibportstate_releases_while_opensm_is_down(fabric):
    sm = fabric.start_sm()
    port = fabric.port(*PORT)
    disable(sm, PORT)
    sm.close()
    fabric.sim.set_training_time(0)
    ibportstate(fabric, port, "enable")
    sm = fabric.restart_sm(sm)
    assert wait_verdict(sm) == ["enabled"]
    wait_off(fabric, sm)


def test_a_reset_at_the_far_end_changes_nothing(make_fabric):
    fabric = make_fabric(fat_tree(links=1))
    sm = fabric.start_sm()
    disable(sm, ("leaf1", 5))
    fabric.sim.power_cycle("leaf1")
    wait_active(fabric, ("leaf1", 6), PORT)
    sweep(sm)
    wait_off(fabric, sm, ("spine0", 2))
    assert not events(sm, "reset", "enabled")


@pytest.mark.parametrize("change", ["moved", "replaced"])
def test_a_port_that_has_lost_its_cable_is_not_disabled_again(make_fabric, change):
    fabric = make_fabric(fat_tree(spares={"host-new": 1}))
    sm = fabric.start_sm()
    disable(sm, HOST)
    if change == "moved":
        move(fabric, sm, HOST, ("leaf2", 9))
    else:
        fabric.sim.unplug(HOST)
    fabric.sim.plug(PORT, ("host-new", 1))
    fabric.sim.power_cycle("leaf1")
    wait_active(fabric, PORT)
    wait_row(sm, PORT, state="quiet", pending=None)
    assert row(sm, PORT)["peer"]["name"] == "host-new"
    assert len(sets_of(fabric, PORT, mad.DISABLED)) == 1


def test_an_order_disables_a_listed_link_that_was_just_enabled(fabric):
    sm = fabric.start_sm(conf={"sweep_on_trap": False})
    disable(sm, PORT)
    ibportstate(fabric, fabric.port(*PORT), "enable")
    sm.cli("disable", name(PORT))
    assert fabric.sim.port_state(PORT).disabled
    wait_off(fabric, sm, PORT)


@pytest.mark.parametrize("how", ["reset", "ibportstate"])
def test_a_link_that_is_on_and_the_only_way_to_its_port_is_not_listed_as_off(make_fabric, how):
    fabric = make_fabric(fat_tree(leaves=2, links=1))
    sm = fabric.start_sm()
    port = fabric.port("spine0", 2)
    disable(sm, ("spine0", 2))
    fabric.sim.unplug(("spine0", 1))
    sweep(sm)
    if how == "reset":
        fabric.sim.power_cycle("spine0")
    else:
        ibportstate(fabric, port, "enable")
    wait_active(fabric, port)
    wait_row(sm, ("spine0", 2), state="held" if how == "reset" else "quiet")


def test_of_the_last_two_links_one_is_disabled_again(fabric):
    sm = fabric.start_sm()
    ends = ("spine0", 3), ("spine0", 4)
    for end in ends:
        disable(sm, end)
    fabric.sim.power_off("spine1")
    sweep(sm)
    fabric.sim.power_cycle("spine0")
    assert wait_verdict(sm, 2) == ["reset", "reset"]
    wait_for(lambda: sorted(row(sm, end)["state"] for end in ends) == ["disabled", "held"],
             lambda: f"one of each: {sm.ask('ports')}")
    wait_off(fabric, sm, *(end for end in ends if row(sm, end)["state"] == "disabled"))
    wait_active(fabric, HOST)
