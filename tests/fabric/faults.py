# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Seeded faults and orders, which overlap with each other and with OpenSM's sweeps."""

import contextlib
import random
import time
from typing import Callable

import tables
from harness import Fabric, OpenSM, Topology
from harness.topology import End, recabled
from links import name

SPARE_HOSTS = [f"host9-{number}" for number in range(6)]
_GROUPS = [tables.BROADCAST_GID, *(bytes.fromhex(f"ff12e01bffff{number:020}") for number in (1, 2))]


def with_spares(topology: Topology) -> Topology:
    """Adds hosts with no cable, and a free port on each leaf."""
    last = dict(topology.ends())
    return recabled(topology, topology.peers, {leaf: last[leaf] + 1 for leaf in last if leaf.startswith("leaf")} |
                    dict.fromkeys(SPARE_HOSTS, 1))


class Faults:
    """Its pauses only spread the faults in time. Nothing relies on what happens during one.

    Hands are slower than a sweep, so it calls `settle` before a port gets another cable. Sooner,
    stock OpenSM too would send one switch's tables to another.
    """

    def __init__(self, fabric: Fabric, sm: OpenSM, seed: int, settle: Callable[[], None]) -> None:
        self.fabric, self.sm, self.sim, self.settle = fabric, sm, fabric.sim, settle
        self.random = random.Random(seed)
        self.peers = fabric.topology.peers
        self.planned, self.last_peers = dict(self.peers), dict(self.peers)
        self.trunks = fabric.topology.trunks()
        # So that the same few cables go bad again and again, as they do.
        self.bad = self.random.sample(self.trunks, 3)
        self.joined: set[tuple[str, bytes]] = set()

    def burst(self) -> None:
        weights: dict[Callable[[], object], int] = {
            self.flap: 8, self.flap_together: 3, self.flap_host: 1, self.pull: 2, self.restore: 2,
            self.replace_by_host: 2, self.swap: 1, self.add_host: 2, self.join: 3, self.slow_down: 2,
            self.babble: 2, self.order: 3, self.reboot_switch: 1}
        for fault in self.random.choices(list(weights), list(weights.values()), k=6):
            print(fault.__name__, fault())
            self._pause()
        self.sim.delay(0)

    def flap(self) -> object:
        return self._bounce([self._trunk()], self.random.randint(1, 4))

    def flap_together(self) -> object:
        switch = self._trunk()[0]
        ends = [end for end, peer in self.peers.items() if end[0] == switch and not tables.is_host(peer[0])]
        return self._bounce(self.random.sample(ends, max(len(ends) - self.random.randint(1, 2), 0)), 3)

    def flap_host(self) -> object:
        return self._bounce([(self._host(), 1)], self.random.randint(1, 3))

    def pull(self) -> object:
        self._unplug(end := self._trunk())
        return end

    def restore(self) -> object:
        if moved := [end for end in self.trunks if self.peers.get(end) != self.planned[end]]:
            self._plug((end := self.random.choice(moved), self.planned[end]))
            return end
        return None

    def replace_by_host(self) -> object:
        ends = [end for end in self.bad if end[0].startswith("leaf")]
        return ends and self._plug_spare(self.random.choice(ends))

    def swap(self) -> object:
        """Two cables between the same levels change their far ends."""
        one = self._trunk()
        other = self.random.choice([end for end in self.trunks if end[0] == one[0]])
        self._plug(*{one: self.planned[other], other: self.planned[one]}.items())
        return one, other

    def add_host(self) -> object:
        free = [end for end in self.fabric.topology.ends() if end[0].startswith("leaf") and end[1]
                and end not in self.planned and end not in self.peers]
        return free and self._plug_spare(self.random.choice(free))

    def join(self) -> object:
        hosts, gid = [self._host(), self._host()], self.random.choice(_GROUPS)
        self.joined.update((host, gid) for host in hosts)
        with contextlib.suppress(LookupError):  # OpenSM does not have a host at the moment
            tables.join(self.fabric, *hosts, gid=gid)
        return hosts, gid.hex()

    def slow_down(self) -> object:
        self.sim.delay(ms := self.random.choice([2, 5, 10]), switch := self._trunk()[0])
        return switch, ms

    def babble(self) -> object:
        end = self._trunk()
        with contextlib.suppress(LookupError):
            self.fabric.trap(self.fabric.port(*end), 11)
        return end

    def order(self) -> object:
        """A refusal is as good as any other answer."""
        order, end = self.random.choice(["drain", "drain", "disable", "release", "release"]), self._trunk()
        return order, end, self.sm.reply(order, port=name(end))[-1]

    def reboot_switch(self) -> object:
        tops = sorted({node for node, _ in self.planned if node.startswith(("spine", "core"))})
        self.sim.power_cycle(switch := self.random.choice(tops))
        return switch

    def _trunk(self) -> End:
        return self.random.choice(self.bad if self.random.random() < 0.7 else self.trunks)

    def _host(self) -> str:
        return self.random.choice(sorted(node for node, _ in self.peers
                                         if tables.is_host(node) and node != tables.SM_HOST))

    def _pause(self) -> None:
        time.sleep(self.random.choice([0, 0.005, 0.02, 0.05, 0.1]))

    def _unplug(self, end: End) -> None:
        if end in self.peers:
            self.sim.unplug(end)

    def _plug(self, *cables: tuple[End, End]) -> None:
        ends = {end: other for cable in cables for end, other in (cable, cable[::-1])}
        for end in ends:
            self._unplug(end)
        if any(self.last_peers.get(end, other) != other for end, other in ends.items()):
            self.settle()
        self.last_peers.update(ends)
        for cable in cables:
            self.sim.plug(*cable)

    def _plug_spare(self, end: End) -> object:
        if spare := next((host for host in SPARE_HOSTS if (host, 1) not in self.peers), None):
            self._plug((end, (spare, 1)))
        return end, spare

    def _bounce(self, ends: list[End], count: int) -> object:
        cables = {end: self.peers[end] for end in ends if end in self.peers}
        for _ in range(count):
            for end in cables:
                self.sim.unplug(end)
            self._pause()
            for end, peer in cables.items():
                self.sim.plug(end, peer)
            self._pause()
        return list(cables), count
