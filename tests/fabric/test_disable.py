# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Disabling a link: once, confirmed, and retried."""

from harness import mad
from steps import (POLICY_ON, disables, event, flood, padded, raise_and_wait, wait_disabled,
                   wait_routed_around)


def test_link_is_disabled_once_and_confirmed(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 600)
    sm.wait_log(event("disabled", port))
    assert fabric.port_info(port).disabled

    flood(fabric, port, 100)
    sm.reconfigure()
    assert {end: len(sets) for end, sets in disables(fabric).items()} == {("leaf1", 2): 1}
    assert len(sm.log.lines(event("disabled", port))) == 1


def test_padding_and_trap_numbers_do_not_put_it_off(fabric):
    fabric.start_sm(conf=POLICY_ON)
    port = fabric.port("leaf1", 2)
    raise_and_wait(fabric, padded(port, 251, numbers=(129, 130, 131)))
    wait_disabled(fabric, port)


def test_failed_disable_is_retried_without_another_trap(fabric):
    # A sweep while the switch is deaf would drop it from the subnet.
    sm = fabric.start_sm(conf={**POLICY_ON, "sweep_on_trap": False})
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 250)
    sm.reconfigure()

    sm.expect_errors(r"ERR 3113: .*\(PortInfo\)")
    fabric.sim.console(f'Error "leaf1" 100 {mad.PORT_INFO}')
    flood(fabric, port, 1)
    sm.wait_log(event("disable-failed", port))
    assert not sm.log.lines(event("disabled", port))

    fabric.sim.console('Error "leaf1" 0')
    wait_disabled(fabric, port)
    sm.wait_log(event("disabled", port))


def test_sighup_turns_the_policy_on_mid_flood(fabric):
    sm = fabric.start_sm()
    port = fabric.port("spine1", 4)
    flood(fabric, port, 400)
    wait_routed_around(fabric, port)
    assert not fabric.port_info(port).disabled

    sm.reconfigure(**POLICY_ON)
    flood(fabric, port, 1)
    wait_disabled(fabric, port)


def test_only_the_babbling_link_is_disabled(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    port = fabric.port("host1-0")
    near = fabric.peer(port)
    flood(fabric, fabric.port("leaf1", 2), 200)
    flood(fabric, port, 251)
    sm.wait_log(event("disabled", port))
    sm.reconfigure()
    assert {end: len(sets) for end, sets in disables(fabric).items()} == {("leaf1", 1): 1}
    assert fabric.port_info(near).disabled
    assert not fabric.port_info(fabric.port("leaf1", 2)).disabled
