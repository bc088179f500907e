# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What floods and wrong traps leave in opensm.log, and that wrong traps do nothing else."""

from dataclasses import replace

import pytest

from harness import wait_for
from steps import POLICY_ON, disables, drain, event, flood, padded, raise_and_wait, repeat_trap


@pytest.mark.parametrize("policy", [False, True])
def test_20000_traps_log_under_10_kb_and_name_both_ends(fabric, policy):
    sm = fabric.start_sm(conf={"babbling_port_policy": policy})
    fabric.subscriber("host2-0")
    # OpenSM logs each packet that a sweep loses on the link. Its own routes do not cross this one.
    port = fabric.port("leaf1", 8)
    peer = fabric.peer(port)
    start = sm.log.size()
    raise_and_wait(fabric, padded(port, 20000, numbers=(129, 130, 131)))
    assert fabric.sim.repress_count(port.lid) == 20000

    cable = (f'"leaf1" {port.node.guid:#018x} port 8 (LID {port.lid}) <-> '
             f'"spine1" {peer.node.guid:#018x} port 4')
    for name in ["active", "noisy"] + ["disabled"] * policy:
        assert cable in sm.wait_log(event(name, port))[0]
    assert sm.log.size() - start < 10000


def test_a_flood_is_summarised_with_counts(fabric):
    sm = fabric.start_sm()
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 1999)
    summary = sm.wait_log(event("summary", port))[-1]
    assert '<-> "spine0"' in summary
    sm.wait_log(event("summary", port) + r".*\[129:1\d{3} 130:0 131:0\]")
    assert len(sm.log.lines(event("summary", port))) <= 4  # they thin out as the count grows


WRONG_TRAPS = {
    "another-nodes-port": lambda port, other: (port.notice(), other),
    "another-nodes-port-own-issuer": lambda port, other: (
        replace(port.notice(), issuer_lid=other), other),
    "unknown-sender": lambda port, other: (replace(port.notice(), issuer_lid=900, lid=900), 900),
    "unknown-lid": lambda port, other: (replace(port.notice(), lid=900), port.lid),
    "lid-0": lambda port, other: (replace(port.notice(), lid=0), port.lid),
    "multicast-lid": lambda port, other: (replace(port.notice(), lid=0xC000), port.lid),
    "port-past-the-last": lambda port, other: (
        replace(port.notice(), port=port.node.ports + 1), port.lid),
    "port-255": lambda port, other: (replace(port.notice(), port=255), port.lid),
}


@pytest.mark.parametrize("kind", WRONG_TRAPS)
def test_wrong_trap_is_repressed_and_logged_within_a_limit_and_acts_on_no_port(fabric, kind):
    sm = fabric.start_sm(conf=POLICY_ON)
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 5)
    notice, sender = WRONG_TRAPS[kind](port, fabric.node("leaf2").lid)
    start = sm.log.size()
    raise_and_wait(fabric, [notice] * 300, slid=sender)

    sm.wait_log("trapguard: rejected: ")
    quiet = fabric.port("spine1", 6)
    drain(fabric, subscriber, port=quiet)
    assert subscriber.reports() == subscriber.reports(quiet)
    assert len(sm.log.lines("trapguard: rejected: ")) <= 6
    assert sm.log.size() - start < 4000

    sm.reconfigure()
    assert fabric.routed_lids(port) and fabric.routed_lids(fabric.port("leaf2", 5))
    assert not disables(fabric)


def test_port_without_a_cable_is_reported(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 9)
    flood(fabric, port, 300)
    subscriber.wait_reports(10, port)
    sm.wait_log(event("noisy", port))
    assert not wait_for(lambda: fabric.sim.port_sets(port), "the order to disable")[0].refused


def test_a_flood_that_repeats_its_tid_stays_out_of_the_log(make_fabric):
    fabric = make_fabric(rmpp=True)
    sm = fabric.start_sm()
    port = fabric.port("leaf1", 2)
    repeat_trap(fabric, sm, port, 1000)
    assert not sm.log.lines("ERR 5430")
    assert fabric.sim.repress_count(port.lid)
