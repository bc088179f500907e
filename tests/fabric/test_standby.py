# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What a master knows of its standbys, and what one says when it takes over."""

import pytest

from harness import wait_for
from harness.errors import MASTER_GONE
from links import events, really_off, sweep, wait_event, wait_row
from steps import POLICY_ON, flood, wait_disabled

STANDBY_PORT = "leaf2", 4


def other_sms(sm):
    return [(each["name"], each["state"], each["priority"]) for each in sm.ask("status")[0]["other_sms"]]


def start_pair(fabric, **conf):
    master = fabric.start_sm(conf={"sm_priority": 10, **POLICY_ON})
    standby = fabric.start_sm("host2-3", conf={"sm_priority": 1, **conf}, wait=False)
    standby.wait_standby()
    wait_for(lambda: sweep(master) or other_sms(master) == [("host2-3", "standby", 1)], "the standby")
    return master, standby


def test_status_lists_the_other_sms(fabric):
    master, standby = start_pair(fabric)
    assert other_sms(standby) == [("host0-0", "master", 10)]
    assert f"SM           standby, LID {fabric.node('host2-3').lid}," in standby.cli("status").stdout
    assert "Other SM     standby, LID " in master.cli("status").stdout


@pytest.mark.parametrize("down", [False, True], ids=["up", "down"])
def test_the_link_of_a_standby_is_not_disabled(fabric, down):
    master, _ = start_pair(fabric, sminfo_polling_timeout=600_000)
    port = fabric.port(*STANDBY_PORT)
    if down:
        fabric.sim.unplug(STANDBY_PORT)
        sweep(master)
    flood(fabric, port, 251)
    wait_row(master, STANDBY_PORT, state="held", reason="it is the link of a standby SM")
    assert "standby" in master.cli("disable", "leaf2/4", "--force", check=False).stderr
    assert not really_off(fabric)


def test_it_is_once_that_host_runs_no_sm(fabric):
    master, standby = start_pair(fabric)
    standby.close()
    wait_for(lambda: sweep(master) or not other_sms(master), "the standby to go")
    flood(fabric, fabric.port(*STANDBY_PORT), 251)
    wait_disabled(fabric, STANDBY_PORT)


@pytest.mark.expect_errors(MASTER_GONE)
def test_taking_over_is_an_event(fabric):
    master, standby = start_pair(fabric)
    assert not events(master, "master") and not events(standby, "master")
    master.kill()
    wait_event(standby, "master")
    sweep(standby)
    assert len(events(standby, "master")) == 1
