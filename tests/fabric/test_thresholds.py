# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What the plugin must do as stock OpenSM does. Every test runs on both."""

import signal
from dataclasses import replace

import pytest

from harness import InformInfo, mad, wait_for
from steps import POLICY_ON, flood, raise_and_wait, wait_disabled, wait_routed_around


@pytest.mark.parametrize("policy", [False, True])
@pytest.mark.parametrize("number", [129, 130, 131])
def test_11th_trap_routes_around_the_port(fabric, either_sm, policy, number):
    sm = either_sm(babbling_port_policy=policy)
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 10, number)
    sm.reconfigure()
    assert fabric.routed_lids(port)

    flood(fabric, port, 1, number)
    wait_routed_around(fabric, port)
    assert not fabric.port_info(port).disabled


@pytest.mark.parametrize("sender, nearer", [
    (("leaf1", 8), ("spine1", 4)),
    (("spine1", 4), ("spine1", 4)),
    (("leaf1", 2), ("leaf1", 2)),
    (("host1-1", 1), ("leaf1", 2)),
], ids=["far-switch", "near-switch", "switch-to-host", "host"])
def test_251st_trap_disables_the_end_nearer_the_sm(fabric, either_sm, sender, nearer):
    sm = either_sm(**POLICY_ON)
    port, near = fabric.port(*sender), fabric.port(*nearer)
    flood(fabric, port, 250)
    sm.reconfigure()
    assert not fabric.port_info(near).disabled

    flood(fabric, port, 1)
    wait_disabled(fabric, near)


def test_policy_off_never_disables(fabric, either_sm):
    sm = either_sm()
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 1000)
    sm.reconfigure()
    assert not fabric.routed_lids(port)
    assert not fabric.port_info(port).disabled
    assert not fabric.port_info(fabric.peer(port)).disabled


def test_host_keeps_its_route_behind_a_noisy_port(fabric, either_sm):
    sm = either_sm()
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 20)
    sm.reconfigure()
    assert fabric.routed_lids(port) == {fabric.peer(port).lid}


@pytest.mark.parametrize("sweep_on_trap", [False, True])
def test_sweep_on_trap(fabric, either_sm, sweep_on_trap):
    def sweep_packets():
        return [smp for smp in fabric.sim.captured()
                if smp.attribute == mad.SWITCH_INFO and smp.mgmt_class in (1, 0x81)]

    sm = either_sm(sweep_on_trap=sweep_on_trap)
    port = fabric.port("leaf1", 5)
    fabric.sim.start_capture()
    flood(fabric, port, 1)
    if sweep_on_trap:
        wait_for(sweep_packets, "a sweep for the first trap")
        return

    flood(fabric, port, 1000)
    assert fabric.routed_lids(port)
    assert not sweep_packets()
    sm.reconfigure()  # the mark is there for the next sweep
    assert not fabric.routed_lids(port)


@pytest.mark.parametrize("m_key", [0, 0x1122334455667788])
def test_every_trap_is_repressed_with_its_tid_and_the_ports_m_key(fabric, either_sm, m_key):
    either_sm(m_key=hex(m_key), **POLICY_ON)
    port = fabric.port("leaf1", 2)
    assert fabric.port_info(replace(port, number=0)).m_key == m_key
    # umad2sim overwrites the upper half of a TID, as the kernel does.
    tids = [0xABCD0000 + 7 * index for index in range(300)]
    fabric.sim.start_capture()
    for tid in tids:
        fabric.send_trap(port.notice(), fabric.probe.sm_lid, tid=tid, m_key=0xBAD)
        fabric.ping_sa()

    wait_for(lambda: fabric.sim.repress_count(port.lid) >= len(tids), "the represses")
    represses = [smp for smp in fabric.sim.captured_represses() if smp.tid]
    assert sorted(smp.tid for smp in represses) == tids
    assert {(smp.mgmt_class, smp.attribute, smp.status, smp.m_key) for smp in represses} == {
        (mad.CLASS_SMP, mad.NOTICE, 0, m_key)}
    assert fabric.sim.port_state(port).key_violations == 0


def test_represses_stop_the_resending_of_traps(fabric, either_sm):
    sm = either_sm(m_key="0x1122334455667788", m_key_protection_level=2, sweep_on_trap=False)
    port, sm_lid = fabric.port("leaf1", 2), fabric.probe.sm_lid
    fabric.sim.resend_traps(20)
    sm.freeze()
    fabric.sim.start_capture()
    for number in 129, 130, 131:
        fabric.send_trap(port.notice(number), sm_lid)
    wait_for(lambda: sum(smp.method == mad.TRAP for smp in fabric.sim.captured()) >= 6, "resends")
    assert fabric.sim.port_state(port).unrepressed == 3

    sm.send_signal(signal.SIGCONT)
    wait_for(lambda: not fabric.sim.port_state(port).unrepressed, "the represses")
    assert fabric.sim.port_state(port).key_violations == 0


def test_link_down_is_reported_once_and_swept(fabric, either_sm):
    sm = either_sm()
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 4)
    fabric.sim.console('Unlink "host1-3"')
    subscriber.wait_reports(1, number=65)  # the host's GID is out of service
    wait_routed_around(fabric, port)
    sm.reconfigure()
    assert [report.notice.issuer_lid for report in subscriber.reports(number=128)] == [port.lid]


@pytest.mark.parametrize("number, generic", [(132, True), (256, True), (129, False)],
                         ids=["132", "bad-m-key", "vendor-trap-with-device-id-129"])
def test_other_traps_keep_opensms_own_limit(fabric, either_sm, number, generic):
    sm = either_sm(single_thread=True)
    subscriber = fabric.subscriber("host2-0", InformInfo(generic=generic))
    port = fabric.port("leaf1", 5)
    raise_and_wait(fabric, [replace(port.notice(number), generic=generic)] * 30)
    subscriber.wait_reports(10, number=number)
    sm.reconfigure()
    assert len(subscriber.reports(number=number)) == 10
    assert fabric.routed_lids(port)
