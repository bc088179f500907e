# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The control: what OpenSM does with the same traps when no plugin is loaded."""

from harness import Log, wait_for
from steps import POLICY_ON, flood, padded, raise_and_wait, wait_disabled


def test_stock_sends_no_report(fabric):
    fabric.start_sm(plugins=())
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 5)
    for number in (129, 130, 131):
        fabric.trap(port, number=number)
    wait_for(lambda: fabric.sim.repress_count(port.lid) == 3, "three represses")

    # The subscription works: it hears of a link that goes down.
    fabric.sim.console('Unlink "host1-3"')
    subscriber.wait_reports(1, number=128)
    assert subscriber.reports() == []


def test_stock_logs_every_trap(fabric):
    sm = fabric.start_sm(plugins=())
    start = sm.log.size()
    flood(fabric, fabric.port("leaf1", 5), 1000)
    assert sm.log.size() - start > 100 * 1000


def test_stock_does_not_count_traps_whose_padding_varies(fabric):
    sm = fabric.start_sm(plugins=())
    port = fabric.port("leaf1", 5)
    raise_and_wait(fabric, padded(port, 50))
    sm.reconfigure()
    assert fabric.routed_lids(port)


def test_stock_believes_a_trap_about_another_nodes_port(fabric):
    fabric.start_sm(plugins=(), conf=POLICY_ON)
    port = fabric.port("leaf1", 2)
    fabric.raise_traps([port.notice()] * 300, slid=fabric.node("host2-1").lid)
    wait_disabled(fabric, port)


def test_stock_tells_no_plugin(fabric):
    sm = fabric.start_sm(plugins=["recorder"])
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 1, 129)
    flood(fabric, port, 1, 256)
    record = Log(sm.folder / "recorder.log")
    record.wait("^trap 256 ")
    assert not record.lines("^trap 129 ")
