# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What is measured. Each scenario yields its figures by name."""

import functools
import math
import random
import signal
import statistics
import sys
import time
from datetime import datetime
from typing import Callable, Iterable, Iterator

from harness import wait_for
from harness.topology import End

from load import Flood, Source
from rig import Rig

Figures = Iterator[tuple[str, float]]

FLOOD_RATE = 10_000
TRICKLE_RATE = 100
STORM_PORTS = 30
DETOURS = 4
NOISY_AT = 11
FLAP_PERIOD = 8.0
FLAPS = 3
POLLS = 2
PERFMGR_PERIOD = 10.0
AFTER_SWEEP = 3.0  # seconds, in which the plugin learns the fabric
LATENCY_TIME = 18.0
LIGHT_SWEEP_GAP = 1.0
TABLE_POLL = 0.005
QUIET_TIME = 0.5  # before the plugin is asked, which would take one of two cores from it


def p99_ms(times: list[float]) -> float:
    return 1000 * sorted(times)[len(times) * 99 // 100] if times else math.nan


def logged_at(line: str) -> float:
    return datetime.strptime(f"{datetime.now().year} {line[:22]}", "%Y %b %d %H:%M:%S %f").timestamp()


def settle_flood(rig: Rig, flood: Flood) -> None:
    """Gets the first eleven traps, and the sweeps that they cause, out of the way."""
    rig.load.run([Flood(flood.source, TRICKLE_RATE, flood.padded)], 0.3)
    time.sleep(LIGHT_SWEEP_GAP)
    rig.settle()


def sweep(rig: Rig) -> float:
    start, began = rig.sm.log.size(), time.time()
    rig.sm.send_signal(signal.SIGHUP)
    line = rig.sm.log.wait("SUBNET UP", since=start, timeout=600)[0]
    rig.settle()
    return logged_at(line) - began


def idle(rig: Rig) -> Figures:
    before = rig.wakeups()
    time.sleep(2)
    yield "no traps: wake-ups of the plugin's threads in 2 s", rig.wakeups() - before

    own = rig.cpu(own=True)
    yield "no traps: a heavy sweep, ms", 1000 * sweep(rig)
    yield "no traps: processor time of the plugin's threads for it, ms", 1000 * (rig.cpu(own=True) - own)
    routing = rig.sm.ask("status")[0]["routing"] if rig.has_plugin else {}
    yield ("no traps: longest addition to a routing's hold, ms",
           routing.get("longest_addition_us", 0) / 1000)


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


def detour(rig: Rig, source: Source) -> tuple[float, int]:
    """Seconds until a poll of the switch finds the port's last block changed, and packets.

    The plugin's time also lasts until every other switch has confirmed its blocks.
    """
    block = rig.routed_block(source)
    rig.load.trap(source, NOISY_AT - 1)
    time.sleep(LIGHT_SWEEP_GAP)
    rig.settle()
    packets, began = rig.packets(), time.time()
    rig.load.trap(source)
    while rig.routes_through(source, block) and time.time() < began + 60:
        time.sleep(TABLE_POLL)
    ended = time.time()
    rig.settle()
    if rig.has_plugin:
        ended = max(ended, wait_for(lambda: rig.cleared_at(source), "the detour"))
    packets = rig.packets() - packets
    if rig.has_plugin and rig.routes_over(rig.end(source)):
        raise RuntimeError(f"the switches still have routes over {source}")
    return ended - began, packets


def routed_links(rig: Rig, count: int) -> Iterator[End]:
    """Links that have routes, at a switch with hosts and between two without in turns."""
    links, hosts, rng = rig.cabling.links, rig.cabling.host_ports, random.Random(1)
    kinds = [[(name, port) for name in links for port, far in links[name].items()
              if len(links[name]) > 2 and (hosts[name] if at_leaf else not hosts[name] and not hosts[far[0]])]
             for at_leaf in (True, False)]
    while count:
        end = rng.choice(kinds[count % 2] or kinds[0])
        if rig.routes_over(end):
            count -= 1
            yield end


def detours(rig: Rig) -> Figures:
    results = [detour(rig, rig.source(end)) for end in routed_links(rig, DETOURS)]
    picks: dict[str, Callable[[Iterable[float]], float]] = {"median": statistics.median, "worst": max}
    for name, pick in picks.items():
        yield f"trap 11 until the routes have left: {name}, ms", 1000 * pick(s for s, _ in results)
        yield f"trap 11 until the routes have left: {name}, packets", pick(n for _, n in results)


def storm(rig: Rig, sources: list[Source]) -> Figures:
    blocks = [rig.routed_block(source) for source in sources]
    delays: list[float] = []
    look_at = 0.0

    def watch(now: float) -> None:
        """The ports in turn, from the time at which each was due to become noisy."""
        nonlocal look_at
        index = len(delays)
        noisy_at = index + (NOISY_AT - 1) / TRICKLE_RATE
        if index < len(sources) and now >= max(look_at, noisy_at):
            look_at = now + 0.01
            if (rig.cleared_at(sources[index]) if rig.has_plugin
                    else not rig.routes_through(sources[index], blocks[index])):
                delays.append(now - noisy_at)

    packets, log = rig.packets(), rig.sm.log.size()
    floods = [Flood(source, TRICKLE_RATE, start=index) for index, source in enumerate(sources)]
    result = rig.load.run(floods, len(sources), each_tick=watch)
    began = time.monotonic() - len(sources)
    while not delays and not rig.is_idle():
        watch(time.monotonic() - began)
    rig.settle()
    watch(time.monotonic() - began)
    name = f"{len(sources)} ports, one more each second"
    yield f"{name}: packets besides represses", rig.packets() - packets - result.others
    yield f"{name}: bytes of log", rig.sm.log.size() - log
    yield f"{name}: longest until one is avoided, ms", 1000 * max(delays, default=math.nan)
    if rig.has_plugin and (len(delays) < len(sources) or any(rig.routes_over(rig.end(each)) for each in sources)):
        raise RuntimeError("some port of the storm is not avoided")


def cable(rig: Rig, command: str, end: End) -> None:
    rig.fabric.sim.console(f'{command} "{end[0]}"[{end[1]}]')


def pull(rig: Rig, end: End) -> float:
    """Seconds. Stock counts as done when it has its new tables, and has yet to send them."""
    source, start, began = rig.source(end), rig.sm.log.size(), time.time()
    cable(rig, "Unlink", end)
    if rig.has_plugin:
        ended = wait_for(lambda: rig.cleared_at(source), "the detour")
        if rig.routes_over(end):
            raise RuntimeError(f"the switches still have routes over {end}")
    else:
        ended = logged_at(rig.sm.log.wait("tables configured", since=start, timeout=600)[0])
    rig.settle()
    cable(rig, "ReLink", end)
    rig.settle()
    return ended - began


def flapping(rig: Rig, end: End) -> Figures:
    """The link has been pulled once, so two more losses have it damped."""
    for command in ("Unlink", "ReLink") * 2 * rig.has_plugin:
        cable(rig, command, end)
        rig.settle()
    packets, cpu = rig.packets(), rig.cpu()
    for command in ("Unlink", "ReLink") * FLAPS:
        cable(rig, command, end)
        time.sleep(FLAP_PERIOD / 2)
    rig.settle()
    name = f"{FLAPS} flaps, {FLAP_PERIOD:g} s apart"
    yield f"{name}: processor time, ms", 1000 * (rig.cpu() - cpu)
    yield f"{name}: packets", rig.packets() - packets


def failing_cables(rig: Rig) -> Figures:
    yield from idle(rig)
    pulled = list(routed_links(rig, 2))
    yield "a pulled cable until the routes have left: worst, ms", 1000 * max(pull(rig, end) for end in pulled)
    yield from flapping(rig, pulled[-1])


def lose_switch(rig: Rig, switch: str) -> float:
    """Seconds, as for a pulled cable, until no route between hosts leads to the switch."""
    ends = list(rig.cabling.links[switch].values())
    sources, start, began = list(map(rig.source, ends)), rig.sm.log.size(), time.time()
    rig.fabric.sim.console(f'Unlink "{switch}"')
    if rig.has_plugin:
        time.sleep(QUIET_TIME)
        ended = max(wait_for(functools.partial(rig.cleared_at, each), "the detour") for each in sources)
        if any(map(rig.routes_over, ends)):
            raise RuntimeError(f"the switches still have routes to {switch}")
    else:
        ended = logged_at(rig.sm.log.wait("tables configured", since=start, timeout=600)[0])
    rig.settle()
    rig.fabric.sim.console(f'ReLink "{switch}"')
    rig.settle()
    return ended - began


def dead_spines(rig: Rig) -> Figures:
    """One above switches with hosts, and one above those if there are three levels."""
    links, hosts = rig.cabling.links, rig.cabling.host_ports
    for name, over_leaves in ("spine", True), ("top switch", False):
        found = [switch for switch in links if not hosts[switch] and
                 any(hosts[peer] for peer, _ in links[switch].values()) == over_leaves]
        if found:
            switch = random.Random(1).choice(found)
            yield f"a dead {name} until the routes have left, ms", 1000 * lose_switch(rig, switch)


def is_polling(rig: Rig) -> bool:
    before = rig.wakeups()
    time.sleep(0.3)
    return rig.wakeups() - before > 3


def poll(rig: Rig) -> float:
    """Processor time. It begins between two of the plugin's polls, or anywhere in perfmgr's."""
    count = 1 if rig.has_plugin else POLLS
    packets, before = rig.packets(), rig.cpu()
    if rig.has_plugin:
        wait_for(lambda: is_polling(rig), "a poll", 120)
        wait_for(lambda: not is_polling(rig), "the poll to end", 120)
    else:
        time.sleep(PERFMGR_PERIOD * count)
    spent = rig.cpu() - before
    if rig.packets() - packets < 0.95 * count * len(rig.fabric.topology.peers):
        raise RuntimeError("not every port was read")
    return spent / count


def polls(rig: Rig) -> Figures:
    """The plugin's own at its default pace, and for stock perfmgr's.

    The first has more to ask. The SA is timed during it, and it is left out of the processor time.
    """
    name = "a whole poll: processor time, ms"
    if not rig.has_plugin:
        time.sleep(PERFMGR_PERIOD + 1)
        yield name, 1000 * poll(rig)
        rig.sm.kill()  # perfmgr can hang if it is stopped in the middle of a poll
        return
    time.sleep(AFTER_SWEEP)
    size = rig.sm.log.size()
    polling = rig.load.run([], LATENCY_TIME, paths=True).path_times
    if not is_polling(rig):
        print("this fabric's poll is shorter than the measurement of its latency", file=sys.stderr)
    wait_for(lambda: not is_polling(rig), "the first poll to end", 120)
    quiet = rig.load.run([], LATENCY_TIME, paths=True).path_times
    yield name, 1000 * poll(rig)
    if rig.sm.ask("status")[0]["inventory"]["unread"]:
        raise RuntimeError("some cables were not read")
    yield "PathRecord idle: p99, ms", p99_ms(quiet)
    yield "PathRecord in a poll: p99, times idle", p99_ms(polling) / p99_ms(quiet)
    yield "PathRecord in a poll: median, times idle", statistics.median(polling) / statistics.median(quiet)
    yield "bytes of log from these polls", rig.sm.log.size() - size


def footprint(rig: Rig) -> Figures:
    routing = rig.sm.ask("status")[0]["routing"] if rig.has_plugin else {}
    yield "memory of OpenSM, MB", rig.memory() / 1e6
    yield "longest hold of the subnet lock for a detour, ms", routing.get("longest_hold_us", 0) / 1000
    yield "longest addition to a routing's hold, ms", routing.get("longest_addition_us", 0) / 1000


def small_fabric(rig: Rig) -> Figures:
    sources = rig.sources(3)
    yield from idle(rig)
    yield from cost(rig, sources[0], padded=False)
    yield from cost(rig, sources[1], padded=True)
    yield from latency(rig, sources[2])


def large_fabric(rig: Rig) -> Figures:
    sources = rig.sources(STORM_PORTS + 1)
    yield from detours(rig)
    yield from trickle(rig, sources[0])
    yield from storm(rig, sources[1:])
    yield from footprint(rig)


def growing_fabric(rig: Rig) -> Figures:
    yield from detours(rig)
    yield from footprint(rig)
