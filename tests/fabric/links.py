# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Switches links off and on, and compares what the plugin lists with what the ports have."""

import contextlib
import itertools
import signal
from pathlib import Path
from typing import Any, Callable

from harness import Fabric, OpenSM, PortSet, Server, mad, wait_for
from harness.topology import End
from harness.wait import TIMEOUT
from steps import flood, wait_active

Row = dict[str, Any]

HOUR = 3_600_000  # as a delay or a training time, it stops the fabric
# OpenSM's errors for a trap 128 that comes before its first sweep has given out the LIDs.
EARLY_TRAP = "ERR (7504|3809)"


def name(end: End) -> str:
    return f"{end[0]}/{end[1]}"


def end_of(item: Row) -> End:
    return item["name"], item["port"]


def row(sm: Server, end: End) -> Row:
    return sm.ask("port", port=name(end))[0]


def wait_row(sm: Server, end: End, **wanted: object) -> Row:
    """Waits until the row has these keys and values."""
    def matching() -> Row:
        found = row(sm, end)
        return found if wanted.items() <= found.items() else {}

    return wait_for(matching, lambda: f"{wanted} in {row(sm, end)}")


def events(sm: Server, *kinds: str) -> list[Row]:
    return [item for item in sm.ask("events") if item["event"] in kinds]


def wait_event(sm: Server, kind: str, count: int = 1) -> Row:
    wait_for(lambda: len(events(sm, kind)) >= count,
             lambda: f"{count} of {kind!r} in {[item['event'] for item in sm.ask('events')]}")
    return events(sm, kind)[count - 1]


def disables_left(sm: OpenSM) -> int:
    return int(sm.ask("status")[0]["disables_left"])


def really_off(fabric: Fabric) -> set[End]:
    return {end for end in fabric.topology.ends()
            if end[1] and not end[0].startswith("host") and fabric.sim.port_state(end).disabled}


def listed_off(sm: Server) -> set[End]:
    return {end_of(end) for item in sm.ask("ports") if item["state"] == "disabled"
            for end in (item, item["peer"]) if end and end["switched_off"]}


def wait_off(fabric: Fabric, sm: Server, *ends: End) -> None:
    """Waits until these ports are disabled and no others, in the fabric and in the list."""
    wait_for(lambda: really_off(fabric) == set(ends),
             lambda: f"{ends} to be disabled, and got {really_off(fabric)}")
    wait_for(lambda: listed_off(sm) == set(ends),
             lambda: f"{ends} to be listed as off, and got {sm.ask('ports')}")


def sets_of(fabric: Fabric, end: End, physical_state: int) -> list[PortSet]:
    return [one for one in fabric.sim.port_sets(end) if one.info.physical_state == physical_state]


def enables(fabric: Fabric, end: End) -> list[PortSet]:
    return sets_of(fabric, end, mad.POLLING)


def sweep(sm: OpenSM) -> None:
    """Returns once OpenSM has seen the fabric as it is now. The first may have been under way."""
    sm.reconfigure()
    sm.reconfigure()


def disable(sm: OpenSM, end: End, **keys: object) -> None:
    sm.ask("disable", port=name(end), **keys)
    wait_row(sm, end, state="disabled")
    sweep(sm)


def babble(fabric: Fabric, sm: OpenSM, end: End) -> None:
    """Has the policy disable the link, between two sweeps, so that it makes neither fail."""
    port = fabric.port(*end)
    flood(fabric, port, 250)
    sweep(sm)
    flood(fabric, port, 1)
    wait_row(sm, end, state="disabled")
    sweep(sm)


def move(fabric: Fabric, sm: OpenSM, end: End, to: End) -> None:
    """Moves the other plug of this end's cable, and waits until OpenSM has brought the link up."""
    fabric.sim.unplug(end)
    sweep(sm)
    fabric.sim.plug(end, to)
    wait_active(fabric, end)
    sweep(sm)


def answer_until(fabric: Fabric, sm: OpenSM, node: str, reached: Callable[[], object]) -> None:
    """Lets a delayed node answer one request after another, and keeps back the last answer."""
    def step() -> object:
        # Stopped, OpenSM cannot slip a further request through.
        sm.freeze()
        if not (done := reached()):
            fabric.sim.delay(0, node)
            fabric.sim.delay(HOUR, node)
        sm.send_signal(signal.SIGCONT)
        return done

    wait_for(step, f"the chosen request to reach {node}")


def flap(fabric: Fabric, sm: OpenSM, end: End, count: int = 1) -> None:
    """Each time, it waits until the plugin has seen the link go and come."""
    peer = fabric.topology.peers[end]
    for _ in range(count):
        flaps, ups = row(sm, end)["flaps"], len(events(sm, "up"))
        fabric.sim.unplug(end)
        wait_row(sm, end, flaps=flaps + 1)
        fabric.sim.plug(end, peer)
        wait_event(sm, "up", ups + 1)
        if "flapping" not in row(sm, end)["causes"] or "host" in end[0] + peer[0]:
            wait_active(fabric, end, peer)


def wait_cleared(fabric: Fabric, *switches: str) -> None:
    """Waits until none of them shows PortStateChange."""
    request = mad.Mad.smp(mad.GET, mad.SWITCH_INFO)
    wait_for(lambda: not any(fabric.probe.call(request, fabric.node(switch).lid).data[11] & 4
                             for switch in switches), "PortStateChange to clear")


def flap_damped(fabric: Fabric, sm: OpenSM, end: End, count: int = 1) -> None:
    for _ in range(count):
        flap(fabric, sm, end)
        wait_cleared(fabric, end[0], fabric.topology.peers[end][0])


def wait_idle(fabric: Fabric, sm: OpenSM) -> None:
    """No sweep is under way if no thread of OpenSM's runs while the simulator answers twice."""
    lid = fabric.node("leaf0").lid

    def threads() -> list[str]:
        return [line for status in sorted(Path(f"/proc/{sm.pid}/task").glob("*/status"))
                for line in status.read_text().splitlines()
                if line.startswith("State") or "ctxt_switches" in line]

    def is_idle() -> bool:
        before = threads()
        for _ in range(2):
            fabric.probe.call(mad.Mad.smp(mad.GET, mad.NODE_INFO), lid)
        return threads() == before and not any("running" in line for line in before)

    wait_for(is_idle, "OpenSM to be idle")


def damp(fabric: Fabric, sm: OpenSM, end: End) -> None:
    """Returns once the sweeps for its first three losses are over."""
    flap(fabric, sm, end, 3)
    wait_row(sm, end, causes=["flapping"], routed_around=True)
    sweep(sm)
    wait_active(fabric, end)
    wait_idle(fabric, sm)
    flap_damped(fabric, sm, end)
    wait_idle(fabric, sm)


def status(sm: Server) -> str:
    """Its headline."""
    return sm.cli("status").stdout.splitlines()[0]


def wait_status(sm: Server, start: str) -> str:
    return wait_for(lambda: (line := status(sm)).startswith(start) and line or None,
                    lambda: f"{start!r}, and got {status(sm)!r}")


def wait_swept(sm: Server) -> None:
    """Until it has compared the fabric with its inventory for the first time."""
    wait_for(lambda: not sm.ask("status")[0]["inventory"]["pending"], "the first sweep")


def causes(sm: Server) -> dict[frozenset[End], list[str]]:
    """Of each cable that has any, by its ends."""
    return {frozenset({end_of(item), end_of(item["peer"])}): item["causes"]
            for item in sm.ask("ports") if item["causes"]}


def wait_round(fabric: Fabric, sm: Server, marker: End = ("host2-3", 1)) -> None:
    """Until the marker's stray errors show that a whole round has begun and ended since the call."""
    tries = itertools.count()
    for _ in range(2):
        before = row(sm, marker)["errors"]["symbol"]
        # One that comes before the marker's first reading does not show, so another follows.
        while True:
            fabric.sim.add_errors(marker, 1)
            with contextlib.suppress(TimeoutError):
                wait_for(lambda: bool(row(sm, marker)["errors"]["symbol"] > before), "a round", 1)
                break
            assert next(tries) < TIMEOUT
