# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Crowds of subscribers, storms of ports, and no load at all."""

import re
import time
from pathlib import Path

import pytest

from accounts import audit, status
from harness import InformInfo, fat_tree, wait_for
from harness.errors import REPORT_FAILED
from steps import flood, switch_ports

LINK_INTEGRITY = InformInfo(number=129)


@pytest.mark.parametrize("rmpp", [False, True], ids=["no-time-outs", "time-outs"])
@pytest.mark.expect_errors(REPORT_FAILED)
def test_1000_subscriptions_most_of_them_dead(make_fabric, rmpp):
    fabric = make_fabric(rmpp=rmpp)
    sm = fabric.start_sm(conf={"lmc": 7})
    live = [fabric.subscriber("host0-1", LINK_INTEGRITY)]
    for index in range(4):
        silent = fabric.subscriber(f"host1-{index}", LINK_INTEGRITY, silent=True)
        for offset in range(1, 128):
            silent.subscribe(LINK_INTEGRITY, lid=silent.lid + offset)
    for qp in range(1000, 1486):  # nobody owns these, so their Reports come back
        silent.subscribe(LINK_INTEGRITY, qp=qp)
    live.append(fabric.subscriber("host2-0", LINK_INTEGRITY))
    assert status(sm)["subscribers"] == 1000

    ports = switch_ports(fabric)
    for round_number in (1, 2):
        fabric.raise_traps(port.notice() for port in ports)
        for subscriber in live:
            for port in ports:
                subscriber.wait_reports(round_number, port)
        wait_for(lambda: status(sm)["silent_subscribers"] >= 900,
                 lambda: f"the dead to be found out: {status(sm)}")
    sm.reconfigure()
    audit(fabric, sm, 2 * len(ports))


def in_sa(fabric, name):
    try:
        return bool(fabric.node(name))
    except LookupError:
        return False


def test_storm_of_ports_lets_routing_finish_and_holds_no_other_sweep_back(make_fabric):
    fabric = make_fabric(fat_tree(leaves=16, spines=8, hosts=2, links=4), rmpp=True)
    sm = fabric.start_sm(options={"min_uplinks": "0%"})
    ports = switch_ports(fabric)
    start, sent = sm.log.size(), 0

    def storm(some, count):
        nonlocal sent
        fabric.raise_traps(port.notice() for port in some for _ in range(count))
        sent += len(some) * count

    def routed_around():
        return sum(row["routed_around"] for row in sm.ask("ports"))

    storm(ports, 11)
    # Of 512 cables between switches, 23 are needed to join them.
    wait_for(lambda: storm(ports, 1) or routed_around() > 900, "routing to finish in the storm")
    assert not sm.log.lines("SUBNET UP", since=start)

    # Every port is noisy by now, so only the switch's trap 128 can cause this sweep.
    fabric.sim.console('Unlink "host3-1"')
    wait_for(lambda: storm(ports, 1) or not in_sa(fabric, "host3-1"), "the host to be missed")
    assert all(in_sa(fabric, f"host{leaf}-0") for leaf in range(16))
    audit(fabric, sm, sent)


def wakeups(sm):
    """How often each of the plugin's threads has gone to sleep."""
    counts = {}
    for path in Path(f"/proc/{sm.pid}/task").glob("*/status"):
        fields = dict(re.findall(r"^(\w+):\s*(.*)$", path.read_text(), re.MULTILINE))
        if fields["Name"].startswith(("trapguard", "tg-")):
            counts[fields["Name"]] = int(fields["voluntary_ctxt_switches"])
    return counts


def test_threads_sleep_while_there_are_no_traps(fabric):
    sm = fabric.start_sm(options={"journal": fabric.folder / "journal"})
    subscriber = fabric.subscriber("host2-0")

    def slept():
        before = wakeups(sm)
        assert len(before) >= 3
        time.sleep(3)
        return wakeups(sm) == before

    wait_for(slept, lambda: f"the threads to sleep: {wakeups(sm)}")
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 3)
    subscriber.wait_reports(3, port)
    wait_for(lambda: status(sm)["ports"]["quiet"], "the run to end")
    wait_for(slept, lambda: f"the threads to sleep again: {wakeups(sm)}")
    audit(fabric, sm, 3)
