# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What is measured. Each scenario yields its figures by name."""

import math
import signal
import time
from datetime import datetime
from typing import Iterator

from harness import wait_for

from load import Flood, Source
from rig import Rig

Figures = Iterator[tuple[str, float]]

FLOOD_RATE = 10_000
TRICKLE_RATE = 100
STORM_PORTS = 30


def p99_ms(times: list[float]) -> float:
    return 1000 * sorted(times)[len(times) * 99 // 100] if times else math.nan


def settle_flood(rig: Rig, flood: Flood) -> None:
    """Gets the first eleven traps, and the sweep that they cause, out of the way."""
    rig.load.run([Flood(flood.source, TRICKLE_RATE, flood.padded)], 0.3)
    rig.settle()


def idle(rig: Rig) -> Figures:
    before = rig.wakeups()
    time.sleep(2)
    yield "no traps: wake-ups of the plugin's threads in 2 s", rig.wakeups() - before

    start, began = rig.sm.log.size(), datetime.now()
    rig.sm.send_signal(signal.SIGHUP)
    line = rig.sm.log.wait("SUBNET UP", since=start, timeout=600)[0]
    ended = datetime.strptime(f"{began.year} {line[:22]}", "%Y %b %d %H:%M:%S %f")
    yield "no traps: a heavy sweep, ms", 1000 * (ended - began).total_seconds()
    rig.settle()


def cost(rig: Rig, source: Source, padded: bool) -> Figures:
    flood = Flood(source, FLOOD_RATE, padded)
    settle_flood(rig, flood)
    before = rig.cpu()
    traps = rig.load.run([flood], 3).traps
    rig.settle()
    kind = "padded" if padded else "identical"
    yield f"10,000 {kind} traps/s: processor time, µs a trap", 1e6 * (rig.cpu() - before) / traps


def latency(rig: Rig, source: Source) -> Figures:
    flood = Flood(source, FLOOD_RATE, padded=True)
    settle_flood(rig, flood)
    quiet = rig.spare_ports(source)
    loads: dict[str, list[Flood]] = {"idle": [], "in a padded flood": [flood]}
    for name, floods in loads.items():
        yield f"PathRecord {name}: p99, ms", p99_ms(rig.load.run(floods, 3, paths=True).path_times)
        times = rig.load.run(floods, 3, quiet=quiet).report_times
        yield f"trap to Report {name}: p99, ms", p99_ms(times)
        rig.settle()


def trickle(rig: Rig, source: Source) -> Figures:
    flood = Flood(source, TRICKLE_RATE, padded=True)
    settle_flood(rig, flood)
    before = rig.packets()
    result = rig.load.run([flood], 10)
    rig.settle()
    yield ("100 padded traps/s for 10 s: packets besides represses",
           max(rig.packets() - before - result.others, 0))


def storm(rig: Rig, sources: list[Source]) -> Figures:
    blocks = [rig.routed_block(source) for source in sources]
    routed_around, look_at = math.nan, 0.0

    def watch(now: float) -> None:
        nonlocal routed_around, look_at
        if math.isnan(routed_around) and now >= look_at:
            look_at = now + 0.01
            routed_around = math.nan if rig.routes_through(sources[0], blocks[0]) else now

    packets, log = rig.packets(), rig.sm.log.size()
    floods = [Flood(source, TRICKLE_RATE, start=index) for index, source in enumerate(sources)]
    result = rig.load.run(floods, len(sources), each_tick=watch)
    began = time.monotonic() - len(sources)
    while math.isnan(routed_around) and not rig.is_idle():
        watch(time.monotonic() - began)
    watch(time.monotonic() - began)
    # A merged sweep may still be to come, and its packets count.
    # If the storm ended while OpenSM was routing, its last ports had no time to become noisy.
    last = max(index for index, count in enumerate(result.sent) if count > 10)
    if not math.isnan(routed_around):
        wait_for(lambda: not rig.routes_through(sources[last], blocks[last]), "the last port", 60)
    rig.settle()
    name = f"{len(sources)} ports, one more each second"
    yield f"{name}: packets besides represses", rig.packets() - packets - result.others
    yield f"{name}: bytes of log", rig.sm.log.size() - log
    yield f"{name}: first port routed around, ms", 1000 * routed_around


def small_fabric(rig: Rig) -> Figures:
    sources = rig.sources(3)
    yield from idle(rig)
    yield from cost(rig, sources[0], padded=False)
    yield from cost(rig, sources[1], padded=True)
    yield from latency(rig, sources[2])


def large_fabric(rig: Rig) -> Figures:
    sources = rig.sources(STORM_PORTS + 1)
    yield from idle(rig)
    yield from trickle(rig, sources[0])
    yield from storm(rig, sources[1:])
