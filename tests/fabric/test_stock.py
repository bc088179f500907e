# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The control: what OpenSM does with the same traps when no plugin is loaded."""

from harness import wait_for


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
