# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Compares the switches of a fabric with what stock OpenSM makes of the same cables."""

import collections
import itertools
import math
from dataclasses import dataclass, replace
from typing import Collection, Iterator, Mapping, Optional

import tables
from harness import Fabric, OpenSM, wait_for
from harness.topology import End, recabled
from links import end_of, sweep
from tables import Tables

MOST_LOAD = 1.25  # of the worst link, to stock's
MIN_UPLINKS = 0.5
ROOT_AWAY = "ERR AB24"

Cable = tuple[End, End]


@dataclass(frozen=True)
class Excuses:
    """The links that the plugin says it keeps out of service, by both their ends."""
    disabled: frozenset[End]
    drained: frozenset[End]
    flapping: frozenset[End]
    avoided: frozenset[End]


def excuses_of(sm: OpenSM) -> Excuses:
    rows = [(row, {end_of(end) for end in (row, row["peer"]) if end}) for row in sm.ask("ports")]
    marks = [((row["state"] == "disabled", row["drained"], "flapping" in row["causes"], row["routed_around"]), ends)
             for row, ends in rows]
    return Excuses(*(frozenset(end for has, ends in marks if has[i] for end in ends) for i in range(4)))


def stock_tables(fabric: Fabric, conf: Mapping[str, object], cables: Collection[Cable],
                 lost: Collection[Cable]) -> Tables:
    """On a simulator of its own, which starts with the `lost` cables too."""
    peers = {end: peer for cable in (*cables, *lost) for end, peer in (cable, cable[::-1])}
    with Fabric(recabled(fabric.topology, peers)) as copy:
        copy.expect_errors(ROOT_AWAY)
        sm = copy.start_sm(plugins=(), conf=conf)
        sm.ignore_later_errors()
        for end, _ in lost:
            copy.sim.unplug(end)
            sweep(sm)
        found = tables.read(copy)
    return replace(found, may_loop=True)


class Comparison:
    """It runs stock OpenSM again only when the cables or the excuses have changed."""

    def __init__(self, fabric: Fabric, sm: OpenSM, conf: Optional[Mapping[str, object]] = None,
                 joined: Collection[tuple[str, bytes]] = (), last_peers: Optional[Mapping[End, End]] = None) -> None:
        """`joined` has the hosts that have asked to join a group, with its GID.

        `last_peers` has each port's latest cable, even if that has been pulled.
        """
        self.fabric, self.sm, self.conf, self.joined = fabric, sm, conf or {}, joined
        self._stock: dict[tuple[frozenset[Cable], tuple[Cable, ...]], Tables] = {}
        self.last_peers = last_peers or {}

    def stock(self, without: Collection[End], lost: tuple[Cable, ...] = ()) -> Tables:
        key = self._cables(without), lost
        if key not in self._stock:
            self._stock[key] = stock_tables(self.fabric, self.conf, *key)
        return self._stock[key]

    def harms(self) -> list[str]:
        """All the ways in which the fabric is worse off than under stock, at this moment."""
        try:
            excuses = excuses_of(self.sm)
            ours = replace(tables.read(self.fabric), may_loop=True).below_tops()
            stock = self.stock(excuses.disabled)
            return ([*_idle_links(ours, stock, excuses), *_lost_routes(ours, stock),
                     *_broken_trees(ours, self._groups(ours))] or [*_few_uplinks(ours, stock, excuses)] or
                    [*self._overload(ours, excuses)])
        except (AssertionError, ConnectionError, LookupError) as error:  # something is still changing
            return [f"the tables cannot be followed: {error}"]

    def wait_no_worse(self) -> None:
        """The caller must have seen to it that OpenSM has heard of the last change."""
        wait_for(lambda: not self.harms(), lambda: f"an end to {self.harms()}")

    def _cables(self, without: Collection[End]) -> frozenset[Cable]:
        return frozenset((end, peer) for end, peer in self.fabric.topology.peers.items()
                         if end < peer and end not in without and peer not in without)

    def _histories(self, excuses: Excuses) -> Iterator[Tables]:
        """Stock evens its routes out when a link comes, but not when one goes."""
        taken = {end for cable in self._cables(excuses.disabled) for end in cable}
        gone = sorted(cable for cable in self.last_peers.items() if cable[0] < cable[1] and taken.isdisjoint(cable))
        for count in range(1, len(gone) + 1):
            for lost in itertools.combinations(gone, count):
                if len({end for cable in lost for end in cable}) == 2 * count:
                    yield self.stock(excuses.disabled, lost)

    def _groups(self, ours: Tables) -> dict[int, set[str]]:
        """By the SA, which drops the members that leave the subnet."""
        groups = collections.defaultdict(set)
        for host, gid in self.joined:
            if host in ours.lids and (group := tables.group_of(self.fabric, host, gid)) is not None:
                groups[group].add(host)
        return groups

    def _overload(self, ours: Tables, excuses: Excuses) -> Iterator[str]:
        if not excuses.avoided - excuses.disabled:
            return  # the tables are the engine's own
        pulled = self.stock(excuses.avoided | excuses.disabled)
        if len(pulled.routes()) < len(ours.routes()):
            return  # a route that is lost loads no link
        if all(_peak(ours) > MOST_LOAD * _peak(stock) for stock in itertools.chain([pulled], self._histories(excuses))):
            yield (f"the worst link is {ours.loads().most_common(1)}, and stock's has {_peak(pulled)} routes; "
                   f"{sorted(excuses.avoided)} are avoided")


def _peak(routing: Tables) -> int:
    return max(routing.loads().values(), default=0)


def _idle_links(ours: Tables, stock: Tables, excuses: Excuses) -> Iterator[str]:
    active = ours.peers.keys() - ours.idle
    if missing := {end for end, peer in stock.peers.items() if end not in active and
                   (end not in excuses.flapping or tables.is_host(end[0]) or tables.is_host(peer[0]))}:
        yield f"not Active: {sorted(missing)}"


def _lost_routes(ours: Tables, stock: Tables) -> Iterator[str]:
    working = {pair for pair, path in ours.routes().items() if ours.idle.isdisjoint(path)}
    if lost := stock.routes().keys() - working:
        yield f"{len(lost)} routes are lost, such as {min(lost)}"
    if cut_off := stock.reaching_sm() - ours.reaching_sm():
        yield f"no route to the SM from {sorted(cut_off)}"
    if low := ours.low_tops():
        yield f"a table's top is too low on {sorted(low)}"


def _broken_trees(ours: Tables, groups: Mapping[int, set[str]]) -> Iterator[str]:
    for group, members in groups.items():
        if deaf := {host for sender in members for host in members - ours.listeners(sender, group)}:
            yield f"group {group} does not reach {sorted(deaf)}"
        if idle := ours.idle.intersection(ours.tree_links(group)):
            yield f"group {group} crosses {sorted(idle)}, which is not Active"


def _few_uplinks(ours: Tables, stock: Tables, excuses: Excuses) -> Iterator[str]:
    """Only an order may take a switch with hosts below its share of the links that stock uses."""
    our_loads, stock_loads = ours.loads(), stock.loads()
    for leaf in {stock.peers[host, 1][0] for host in stock.hosts}:
        uplinks = {end for end in stock_loads if end[0] == leaf}
        least = min(math.ceil(MIN_UPLINKS * len(uplinks)), len(uplinks - excuses.drained))
        if (used := sum(end[0] == leaf for end in our_loads)) < least:
            yield f"{leaf} uses {used} of its {len(uplinks)} uplinks"
