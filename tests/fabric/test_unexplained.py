# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Ports that are found disabled, with no record of why."""

import pytest

from harness.errors import MASTER_GONE
from links import disable, events, name, really_off, sweep, wait_event, wait_off, wait_row
from steps import ibportstate, wait_active

HOST_PORT, UPLINK = ("leaf1", 2), ("leaf1", 5)


@pytest.mark.expect_errors(MASTER_GONE)
def test_after_a_failover_without_a_copy(fabric):
    master = fabric.start_sm(conf={"sm_priority": 10})
    standby = fabric.start_sm("host2-3", conf={"sm_priority": 1}, wait=False)
    standby.wait_standby()
    disable(master, HOST_PORT)
    disable(master, UPLINK)
    off = really_off(fabric)
    master.kill()
    wait_event(standby, "found", 2)
    wait_off(fabric, standby, *off)
    assert standby.cli("status", "--nagios").stdout.startswith("TRAPGUARD OK")
    assert "2 found disabled" in standby.cli("status").stdout
    assert standby.cli("ports", "--state", "unexplained").stdout.count("no record") == 2
    for end in off:
        standby.cli("release", name(end))
    wait_active(fabric, HOST_PORT, UPLINK)


def test_it_is_not_kept_off(fabric):
    sm = fabric.start_sm()
    ibportstate(fabric, fabric.port(*HOST_PORT), "disable")
    sweep(sm)
    wait_row(sm, HOST_PORT, unexplained=True)
    fabric.sim.power_cycle("leaf1")
    wait_active(fabric, HOST_PORT)
    sweep(sm)
    wait_off(fabric, sm)
    assert not events(sm, "disabling")


def test_an_order_explains_it(fabric):
    sm = fabric.start_sm()
    ibportstate(fabric, fabric.port(*HOST_PORT), "disable")
    sweep(sm)
    wait_row(sm, HOST_PORT, unexplained=True)
    sm.cli("disable", name(HOST_PORT), "--note", "bad plug")
    assert "bad plug" in wait_row(sm, HOST_PORT, unexplained=False)["reason"]
    assert sm.cli("status", "--nagios", check=False).returncode == 2
