# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Odd ports, odd settings and awkward moments. After each, the ledger explains every trap."""

import itertools
import signal
from dataclasses import replace

import pytest

from accounts import audit, status
from harness import InformInfo, Log, fat_tree, wait_for
from harness.errors import REPORT_FAILED
from steps import (POLICY_ON, disables, drain, event, flood, switch_ports,
                   wait_disabled, wait_routed_around)


def rows(sm):
    return {(row["name"], row["port"]): row for row in sm.ask("ports")}


@pytest.mark.parametrize("node, states, wrong", [
    ("leaf1", {0: "held", 9: "disabled"}, [10, 255]),  # the last port has no cable
    ("host1-0", {1: "disabled"}, [0, 2, 255]),
])
def test_ports_at_the_edges(fabric, node, states, wrong):
    sm = fabric.start_sm(conf={**POLICY_ON, "sweep_on_trap": False})
    ports = [fabric.port(node, number) for number in [*wrong, *states]]
    for port in ports:
        flood(fabric, port, 251)
    # A host's link is switched off at the switch, here at its port 1.
    near = ("leaf1", ports[-1].number)
    assert not wait_for(lambda: disables(fabric).get(near), "the order")[0].refused
    wait_for(lambda: {end: row["state"] for end, row in rows(sm).items()} ==
             {(node, number): state for number, state in states.items()},
             lambda: f"{states}, and got {rows(sm)}")
    assert list(disables(fabric)) == [near]
    assert audit(fabric, sm, 251 * len(ports))["no_such_port"] == 251 * len(wrong)


def test_port_whose_peer_vanishes_in_mid_run(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    port = fabric.port("leaf1", 8)
    flood(fabric, port, 100)
    wait_routed_around(fabric, port)
    fabric.sim.console('Unlink "spine1"')
    sm.reconfigure()
    flood(fabric, port, 200)
    sm.wait_log(event("held", port) + '.*"spine1".*last path')
    assert rows(sm)["leaf1", 8]["peer"]["name"] == "spine1"
    sm.reconfigure()
    audit(fabric, sm, 300)


@pytest.mark.parametrize("conf", [
    {"m_key": "0x1122334455667788", "m_key_protection_level": 2},
    {"lmc": 3},
    {"lmc": 3, "lmc_esp0": True},
    {"perfmgr": True, "perfmgr_sweep_time_s": 1},
], ids=lambda conf: "+".join(conf))
def test_from_report_to_disable_beside_a_second_plugin(make_fabric, conf):
    fabric = make_fabric(rmpp=True)
    sm = fabric.start_sm(plugins=("trapguard", "recorder"), conf={**POLICY_ON, **conf})
    subscriber = fabric.subscriber("host2-0")
    host = fabric.port("host1-1")
    if "perfmgr" in conf:
        sm.expect_errors("ERR 5431")
        fabric.sim.console('PerformanceSet "leaf1"[2] PortCounters.SymbolErrorCounter=1000')
        sm.wait_log("SymbolErrorCounter|symbol_err")
    lids = itertools.cycle(range(host.lid, host.lid + (1 << conf.get("lmc", 0))))
    fabric.raise_traps(replace(host.notice(), lid=lid, issuer_lid=lid)
                       for lid in itertools.islice(lids, 10))
    subscriber.wait_reports(10, host)
    Log(sm.folder / "recorder.log").wait("^trap 129 ", 10)

    port = fabric.port("leaf1", 8)
    flood(fabric, port, 251)
    wait_disabled(fabric, fabric.peer(port))
    assert not any(order.refused for order in disables(fabric)["spine1", 4])
    assert audit(fabric, sm, 261)["reported"] == 20


def test_traps_during_the_first_sweep(make_fabric):
    fabric = make_fabric(fat_tree(leaves=16, spines=4, hosts=2, links=2), rmpp=True)
    earlier = fabric.start_sm(plugins=())  # leaves the LIDs that the traps need
    ports, sm_lid = switch_ports(fabric), fabric.probe.sm_lid
    earlier.close()

    sm = fabric.start_sm(wait=False)
    sent = 0
    for port in itertools.cycle(ports):
        if sm.log.lines("SUBNET UP") or sent == 500_000:
            break
        for _ in range(12):
            fabric.send_trap(port.notice(), sm_lid)
        sent += 12
        fabric.sim.console("")  # paces them while there is no SA to ask
        sm.check_alive()
    sm.wait_master()
    # OpenSM drops those that come before it is master.
    assert 0 < audit(fabric, sm)["received"] <= sent
    fabric.node("host15-1")
    subscriber = fabric.subscriber("host2-0")
    fabric.trap(ports[0], number=130)
    subscriber.wait_reports(1, ports[0], 130)


@pytest.mark.parametrize("report_timeout", ["100ms", "1m"], ids=["worker-busy", "worker-asleep"])
@pytest.mark.expect_errors(REPORT_FAILED)
def test_handover_and_back_clears_runs_marks_and_waiting_reports(make_fabric, report_timeout):
    fabric = make_fabric(rmpp=True)
    first = fabric.start_sm("host0-0", conf={"sm_priority": 10},
                            options={"report_timeout": report_timeout, "report_interval": "1h"})
    second = fabric.start_sm("host2-3", conf={"sm_priority": 5}, wait=False)
    second.wait_standby()
    silent = fabric.subscriber("host1-0", InformInfo(number=129), silent=True)
    port, other = fabric.port("leaf1", 5), fabric.port("leaf2", 2)
    sm_lids = [fabric.node(name).lid for name in ("host0-0", "host2-3")]
    flood(fabric, port, 200)
    wait_routed_around(fabric, port)
    wait_for(lambda: status(first)["reports"]["waiting"], "Reports to wait")

    def hand_over(old, new, priority):
        start = new.log.size()
        old.send_conf(sm_priority=priority)

        def done():
            for lid in sm_lids:
                fabric.send_trap(other.notice(131), lid)
            return new.log.lines("SUBNET UP", start) and status(old)["sm"]["state"] == "standby"

        wait_for(done, "the handover")

    hand_over(first, second, 2)
    audit(fabric, second)
    wait_for(lambda: rows(first)["leaf1", 5]["state"] == "quiet" and
             not status(first)["reports"]["waiting"],
             lambda: f"the standby to let go: {status(first)}")
    heard = status(first)["reports"]["sent"]
    if report_timeout == "100ms":
        # A Report that failed after the return would be owed again, and the kernel goes on with
        # its three retries of each. Let all that end, and then let no other Report time out.
        wait_for(lambda: not status(first)["reports"]["in_flight"], "the last Report to fail")
        heard *= 4
        first.set_options(report_timeout="1m", report_interval="1h")
        first.ask("reload")
    silent.wait_reports(heard, port)
    hand_over(second, first, 1)
    assert not rows(first)["leaf1", 5]["routed_around"]
    wait_for(lambda: fabric.routed_lids(port), "routes to return")

    silent.silent = False
    subscriber = fabric.subscriber("host1-1")
    flood(fabric, port, 3)
    subscriber.wait_reports(3, port)
    assert rows(first)["leaf1", 5]["traps"]["129"] == 203
    assert rows(first)["leaf1", 5]["reported"]["129"] == 13
    silent.wait_reports(heard + 3, port)
    drain(fabric, silent)
    assert len(silent.reports(port)) == heard + 3
    audit(fabric, first)


def test_sigterm_in_a_storm_with_every_service_busy(make_fabric):
    fabric = make_fabric(rmpp=True)
    options = {"journal": fabric.folder / "journal", "metrics_file": fabric.folder / "metrics",
               "metrics_interval": "100ms", "inband": "yes"}
    sm = fabric.start_sm(options=options)
    fabric.subscriber("host2-0", silent=True)
    ports, sm_lid = switch_ports(fabric), fabric.probe.sm_lid
    fabric.raise_traps(port.notice() for port in ports * 10)
    audit(fabric, sm, 10 * len(ports))
    with sm.connect(), sm.connect() as follower:
        follower.sendall(b'{"version": 1, "command": "events", "follow": true}\n')
        for index, port in enumerate(ports * 20):
            fabric.send_trap(port.notice(), sm_lid)
            if index == len(ports):
                sm.send_signal(signal.SIGTERM)
        sm.stopped = True
        assert sm.wait() == 0
    assert not sm.socket.exists()

    successor = fabric.start_sm(options=options)
    flood(fabric, ports[0], 5)
    audit(fabric, successor, 5)
