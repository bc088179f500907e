# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Starting as a daemon, stopping under load, and changing master."""

import signal

import pytest

from harness import InformInfo, wait_for
from harness.errors import MASTER_GONE, REPORT_FAILED
from steps import POLICY_ON, flood, switch_ports, wait_disabled, wait_routed_around

# An SM that is starting may drop the master's question. ibsim has no time-outs, so a sweep at that
# moment would never end.
NO_SWEEPS = {"sweep_on_trap": False}


@pytest.mark.parametrize("policy", [False, True])
@pytest.mark.parametrize("lead", [0, 5, 250, 2000])
def test_sigterm_mid_flood_exits_cleanly(fabric, policy, lead):
    sm = fabric.start_sm(conf={"babbling_port_policy": policy})
    fabric.subscriber("host2-0")
    fabric.subscriber("host2-1", InformInfo(number=129), silent=True)
    port = fabric.port("leaf1", 2)
    sm_lid = fabric.probe.sm_lid
    fabric.raise_traps(other.notice() for other in switch_ports(fabric))
    fabric.trap(port, lead)

    # Nothing paces these, so they stay below what the simulator can hold.
    for index in range(60):
        fabric.send_trap(port.notice(), sm_lid)
        if index == 20:
            sm.send_signal(signal.SIGTERM)
    sm.stopped = True
    assert sm.wait() == 0
    assert sm.log.lines("Exiting SM")


def test_daemon_reports_reminds_and_disables(fabric):
    sm = fabric.start_sm(daemon=True, options={"report_interval": "100ms"})
    assert sm.pid != sm.popen.pid
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 11)
    subscriber.wait_reports(11, port)  # the last one needs the plugin's own thread

    sm.reconfigure(**POLICY_ON)
    flood(fabric, port, 240)
    wait_disabled(fabric, port)


def start_pair(fabric):
    master = fabric.start_sm("host0-0", conf={"sm_priority": 10, **NO_SWEEPS})
    standby = fabric.start_sm("host2-3", conf={"sm_priority": 1}, wait=False)
    standby.wait_standby()
    return master, standby


def test_standby_ignores_traps(fabric):
    _, standby = start_pair(fabric)
    subscriber = fabric.subscriber("host1-0")
    ignored, port = fabric.port("leaf2", 5), fabric.port("leaf1", 5)
    for _ in range(20):
        fabric.send_trap(ignored.notice(), fabric.node("host2-3").lid)
    fabric.trap(port)
    subscriber.wait_reports(1, port)
    standby.close()
    assert not subscriber.reports(ignored)
    assert not standby.log.lines("trapguard: (active|noisy)")
    assert fabric.sim.repress_count(ignored.lid) == 0


@pytest.mark.parametrize("how", ["exit", "kill"])
@pytest.mark.expect_errors(MASTER_GONE)
def test_standby_takes_over_reporting_and_policy(fabric, how):
    master, standby = start_pair(fabric)
    subscriber = fabric.subscriber("host1-0")
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 5)
    subscriber.wait_reports(5, port)

    if how == "exit":
        master.close()
    else:
        master.kill()
    standby.wait_master()
    subscriber.subscribe()
    flood(fabric, port, 11)
    subscriber.wait_reports(15, port)
    wait_routed_around(fabric, port)


@pytest.mark.expect_errors(REPORT_FAILED)
def test_master_that_hands_over_stops_reporting(make_fabric):
    fabric = make_fabric(rmpp=True)
    first = fabric.start_sm("host0-0", conf={"sm_priority": 10, **NO_SWEEPS},
                            options={"report_timeout": "100ms"})
    old = fabric.subscriber("host1-0", InformInfo(number=129), silent=True)
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 5)
    old.wait_reports(1, port)

    second = fabric.start_sm("host2-3", conf={"sm_priority": 5},
                             options={"report_interval": "100ms"}, wait=False)
    second.wait_standby()
    first.send_conf(sm_priority=1)
    second.wait_master()
    first.wait_standby()
    new = fabric.subscriber("host1-1")
    # The kernel goes on with its three retries of a Report that the plugin has given up.
    first.wait_log("trapguard: standby")
    heard = 4 * first.ask("status")[0]["reports"]["sent"]
    old.wait_reports(heard)
    old.silent = False
    wait_for(lambda: fabric.trap(port) or len(new.reports(port)) >= 25, "15 reminders")
    assert len(old.reports()) == heard


@pytest.mark.expect_errors("ERR 1000")
def test_a_plugin_built_for_another_layout_leaves_opensm_alone(fabric):
    sm = fabric.start_sm(plugins=("misbuilt",))
    assert sm.stderr.lines("trapguard: not started.*rebuild trapguard")
    fabric.trap(fabric.port("leaf1", 5))
    sm.wait_log("Received Generic Notice type:1 num:129")


@pytest.mark.expect_errors("ERR 1000")
def test_a_plugin_named_twice_runs_once(fabric):
    sm = fabric.start_sm(plugins=("trapguard", "trapguard"))
    assert len(sm.log.lines("trapguard: started")) == 1
    assert sm.log.lines("trapguard: not started.*named twice")
