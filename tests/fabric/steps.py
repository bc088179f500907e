# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Steps that many fabric tests share. Port numbers are those of the default fat tree."""

import itertools
import random
from dataclasses import replace
from typing import Iterable, Optional, Sequence

from harness import Fabric, Notice, OpenSM, Port, PortSet, Subscriber, wait_for
from harness.strict import Where
from harness.topology import End

# Options that keep reminders or retries from coming in the course of a test.
NO_REMINDERS = {"report_interval": "1h"}
NO_RETRIES = {"report_timeout": "1m"}
POLICY_ON = {"babbling_port_policy": True}

# What perfmgr logs as errors. The vendor layer has the same numbers, so the words count too.
# Symbol errors, recoveries, losses of link, receive errors, relay errors or discards have grown.
COUNTER_GREW = r"ERR 543[123467]: \w+ : \d"
# A test has set a counter to less than it was.
COUNTER_FELL = "ERR 540A: Detected an out of band"
# A poll met a link that had gone.
POLL_LOST = r"ERR 5402: .* port \d+ LID"


def raise_and_wait(fabric: Fabric, traps: Iterable[Notice], slid: Optional[int] = None) -> None:
    """Raises traps of one sender, and waits until each has been repressed."""
    notices = list(traps)
    sender = slid or notices[0].issuer_lid
    start = fabric.sim.stderr.size()
    fabric.raise_traps(notices, slid)
    wait_for(lambda: fabric.sim.repress_count(sender, start) >= len(notices),
             lambda: f"{len(notices)} represses, and got {fabric.sim.repress_count(sender, start)}")


def flood(fabric: Fabric, port: Port, count: int, number: int = 129) -> None:
    raise_and_wait(fabric, itertools.repeat(port.notice(number), count))


def padded(port: Port, count: int, numbers: Sequence[int] = (129,)) -> list[Notice]:
    """Traps that differ in their padding, and take turns at the trap numbers."""
    rng = random.Random(count)
    return [replace(port.notice(number), padding=rng.randbytes(51))
            for number in itertools.islice(itertools.cycle(numbers), count)]


def drain(fabric: Fabric, *subscribers: Subscriber, port: Optional[Port] = None,
          number: int = 129) -> None:
    """Lets a test say "and no more": two round trips for a quiet port flush out what was owed."""
    port = port or fabric.port("spine1", 6)
    for _ in range(2):
        counts = [len(subscriber.reports(port)) for subscriber in subscribers]
        fabric.trap(port, number=number)
        for subscriber, count in zip(subscribers, counts):
            subscriber.wait_reports(count + 1, port)


def wait_routed_around(fabric: Fabric, port: Port) -> None:
    wait_for(lambda: not fabric.routed_lids(port), f"routes to leave {port}")


def wait_disabled(fabric: Fabric, port: Port) -> None:
    wait_for(lambda: fabric.sim.port_state(port).disabled, f"{port} to be disabled")


def wait_active(fabric: Fabric, *ends: Where) -> None:
    wait_for(lambda: all(fabric.sim.port_state(end).active for end in ends),
             lambda: f"Active, and got {[fabric.sim.port_state(end) for end in ends]}")


def ibportstate(fabric: Fabric, port: Port, operation: str) -> None:
    """On the node itself, since an answer from afar may have to cross the link."""
    key = ["-y", fabric.m_key] if fabric.m_key else []
    fabric.run(port.node.name, "ibportstate", *key, "-D", 0, port.number, operation)


def disables(fabric: Fabric) -> dict[End, list[PortSet]]:
    """The Sets of Disabled that have reached each port, if any have."""
    found = {end: [order for order in fabric.sim.port_sets(end) if order.info.disabled]
             for end in fabric.topology.ends()}
    return {end: orders for end, orders in found.items() if orders}


def event(name: str, port: Port) -> str:
    """Matches the line of opensm.log for an event of this port."""
    return rf'trapguard: {name}: "{port.node.name}" 0x[0-9a-f]+ port {port.number} '


def switch_ports(fabric: Fabric) -> list[Port]:
    """Every switch port that has a cable."""
    ends = [end for end in fabric.topology.peers if not end[0].startswith("host")]
    nodes = {name: fabric.port(name) for name in {name for name, _ in ends}}
    return [replace(nodes[name], number=number) for name, number in ends]


def set_counters(fabric: Fabric, end: str = '"leaf1"[5]', **values: int) -> None:
    for name, value in values.items():
        assert "has been set" in fabric.sim.console(
            f"PerformanceSet {end} PortCounters.{name}={value}")


def repeat_trap(fabric: Fabric, sm: OpenSM, port: Port, count: int) -> None:
    """Raises one trap again and again with its TID, as a port does, until all are counted."""
    fabric.raise_traps(itertools.repeat(port.notice(), count), tid=7)
    wait_for(lambda: int(sm.ask("port", port=str(port))[0]["traps"]["129"]) >= count,
             f"{count} traps")
