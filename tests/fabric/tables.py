# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Reads the forwarding tables from the switches themselves, and judges them.

It shares no code with route/, and goes by directed routes, so that it needs no table to be right.
"""

import collections
import graphlib
import itertools
import re
import struct
import subprocess
from dataclasses import dataclass, field, replace
from typing import Iterator, NamedTuple, Optional

from harness import Fabric, OpenSM, mad, wait_for
from harness.mad import Mad, PortInfo
from harness.topology import End

BROADCAST_GID = bytes.fromhex("ff12401bffff000000000000ffffffff")
FIRST_MLID = 0xC000
SM_HOST = "host0-0"
# Has OpenSM write the list of links that ibdmchk needs.
DUMPS = {"log_flags": "0x43"}


def is_host(name: str) -> bool:
    return name.startswith("host")


class Tops(NamedTuple):
    """A switch drops the packets for any LID above these."""
    unicast: int
    multicast: int


@dataclass
class Tables:
    peers: dict[End, End] = field(default_factory=dict)  # of the links that are up
    idle: set[End] = field(default_factory=set)  # those of them that are not Active
    lids: dict[str, range] = field(default_factory=dict)
    unicast: dict[str, bytes] = field(default_factory=dict)
    multicast: dict[tuple[str, int], set[int]] = field(default_factory=dict)  # by switch and group
    tops: dict[str, Tops] = field(default_factory=dict)
    may_loop: bool = False  # a packet that goes round is lost, as under some engines' own tables

    @property
    def hosts(self) -> list[str]:
        return [name for name in self.lids if is_host(name)]

    def path(self, start: str, target: str, lid: int) -> Optional[list[End]]:
        """The ports by which the packet leaves each switch; None if it is lost."""
        here = self.peers[start, 1][0] if is_host(start) else start
        path: list[End] = []
        while not is_host(here):
            out = here, self.unicast[here][lid]
            assert self.may_loop or out not in path, f"a forwarding loop for LID {lid}: {path}"
            if out == (target, 0):
                return path
            if out in path or out not in self.peers or lid > self.tops[here].unicast:
                return None
            path.append(out)
            here = self.peers[out][0]
        return path if here == target else None

    def routes(self) -> dict[tuple[str, str, int], list[End]]:
        """From each host to each LID of each other, where there is one."""
        return {(start, target, lid - self.lids[target][0]): path
                for start, target in itertools.permutations(self.hosts, 2)
                for lid in self.lids[target] if (path := self.path(start, target, lid))}

    def crossing(self, end: End) -> int:
        """How many routes use that link, in either direction."""
        link = {end, self.peers.get(end)}
        return sum(not link.isdisjoint(path) for path in self.routes().values())

    def loads(self) -> collections.Counter[End]:
        """How many routes leave by each port that leads to a switch."""
        return collections.Counter(end for path in self.routes().values() for end in path[:-1])

    def low_tops(self) -> set[str]:
        """The switches that would drop the packets for a LID in use."""
        top = max(lids[-1] for lids in self.lids.values())
        return {name for name, tops in self.tops.items() if tops.unicast < top}

    def below_tops(self) -> "Tables":
        """Without the multicast entries that the switches ignore."""
        return replace(self, multicast={(name, group): ports for (name, group), ports in self.multicast.items()
                                        if FIRST_MLID + group <= self.tops[name].multicast})

    def has_credit_loop(self) -> bool:
        """With one virtual lane."""
        waits = collections.defaultdict(set)
        for path in self.routes().values():
            for one, other in zip(path, path[1:]):
                waits[one].add(other)
        try:
            graphlib.TopologicalSorter(waits).prepare()
        except graphlib.CycleError:
            return True
        return False

    def reaching_sm(self) -> set[str]:
        paths = {name: self.path(name, SM_HOST, self.lids[SM_HOST][0]) for name in self.unicast}
        return {name for name, path in paths.items() if path is not None and self.idle.isdisjoint(path)}

    def members(self, group: int = 0) -> set[str]:
        return {host for host in self.hosts if group in self.groups_on((host, 1))}

    def listeners(self, sender: str, group: int = 0) -> set[str]:
        """The hosts that get the sender's packet, each of which must get it once."""
        seen, arrivals = {sender}, [self.peers[sender, 1]]
        for name, entry in arrivals:
            assert name not in seen, f"a multicast loop through {name}"
            seen.add(name)
            arrivals += [self.peers[name, port] for port in self.multicast.get((name, group), ())
                         if port != entry and (name, port) in self.peers]
        return set(filter(is_host, seen))

    def groups_on(self, end: End) -> set[int]:
        return {group for (name, group), ports in self.multicast.items()
                for at in (end, self.peers.get(end)) if at and at[0] == name and at[1] in ports}

    def tree_links(self, group: int = 0) -> list[End]:
        return sorted(end for end, peer in self.peers.items()
                      if end < peer and not is_host(end[0]) and not is_host(peer[0])
                      and group in self.groups_on(end))

    def after(self, request: Mad, sm_host: str = SM_HOST) -> "Tables":
        """What they are once that directed Set of the SM's has arrived."""
        name = sm_host
        for port in request.route:
            name = self.peers[name, port][0]
        if request.attribute == mad.MULTICAST_FORWARDING_TABLE:
            changed = replace(self, multicast={key: set(ports)
                                               for key, ports in self.multicast.items()})
            changed.set_groups(name, request.modifier >> 28, request.data)
            return changed
        table, start = self.unicast[name], 64 * request.modifier
        return replace(self, unicast={**self.unicast,
                                      name: table[:start] + request.data + table[start + 64:]})

    def set_groups(self, name: str, position: int, block: bytes) -> None:
        for group, mask in enumerate(struct.unpack(">32H", block)):
            ports = self.multicast.setdefault((name, group), set())
            ports -= set(range(16 * position, 16 * position + 16))
            ports |= {16 * position + bit for bit in range(16) if mask >> bit & 1}


def read(fabric: Fabric) -> Tables:
    """All that the SM's host can reach, as it was at one moment. Of multicast, the first 32 groups."""
    last = _read_once(fabric)
    while last != (last := _read_once(fabric)):
        pass
    return last


def _read_once(fabric: Fabric) -> Tables:
    def get(name: str, attribute: int, modifier: int) -> bytes:
        request = Mad.directed(ways[name], attribute, modifier, fabric.m_key)
        answer = fabric.probe.call(request, mad.ANY, mad.ANY)
        assert not answer.status & 0x7FFF, (name, attribute, modifier)
        return answer.data

    tables, ways, found = Tables(), {SM_HOST: b""}, [SM_HOST]
    for name in found:
        info = PortInfo.unpack(get(name, mad.PORT_INFO, int(is_host(name))))
        tables.lids[name] = range(info.lid, info.lid + (1 << info.lmc))
        for end, peer in fabric.topology.peers.items():
            state = end[0] == name and PortInfo.unpack(get(name, mad.PORT_INFO, end[1])).state
            if state > mad.DOWN:
                tables.peers[end] = peer
                if state != mad.ACTIVE:
                    tables.idle.add(end)
                if ways.setdefault(peer[0], ways[name] + bytes([end[1]])) and peer[0] not in found:
                    found.append(peer[0])
    blocks = max(lids[-1] for lids in tables.lids.values()) // 64 + 1
    for name in itertools.filterfalse(is_host, found):
        tables.tops[name] = Tops(*struct.unpack_from(">6xH10xH", get(name, mad.SWITCH_INFO, 0)))
        tables.unicast[name] = b"".join(get(name, mad.LINEAR_FORWARDING_TABLE, block)
                                        for block in range(blocks))
        for position in range(max(port for node, port in tables.peers if node == name) // 16 + 1):
            tables.set_groups(name, position,
                              get(name, mad.MULTICAST_FORWARDING_TABLE, position << 28))
    return tables


def assert_no_worse(before: Tables, after: Tables, one_lane: bool = True) -> None:
    """What always holds. `one_lane` is false for an engine that parts credit loops by SL."""
    assert not before.routes().keys() - after.routes().keys(), "routes are lost"
    assert before.reaching_sm() <= after.reaching_sm()
    assert not one_lane or before.has_credit_loop() or not after.has_credit_loop()
    assert after.members() == before.members()
    for host in before.members():
        assert after.listeners(host) >= before.listeners(host)


def wait_whole(fabric: Fabric, hosts: int) -> None:
    """Waits until that many hosts all have routes to each other, over links that carry data."""
    def whole() -> Optional[Tables]:
        try:
            found = read(fabric)
            routes = found.routes()
        except (AssertionError, ConnectionError):  # a link or a table changed meanwhile
            return None
        good = len(routes) == hosts * (hosts - 1) and all(map(found.idle.isdisjoint, routes.values()))
        return found if good else None

    assert not wait_for(whole, "a route between every two hosts").has_credit_loop()


def table_sets(fabric: Fabric) -> list[Mad]:
    """The Sets of either table since the simulator's start_capture(), in their order."""
    return [each for each in fabric.sim.captured() if each.method == mad.SET and each.attribute in
            (mad.LINEAR_FORWARDING_TABLE, mad.MULTICAST_FORWARDING_TABLE)
            and each.mgmt_class == mad.CLASS_DIRECTED]


def steps(before: Tables, requests: list[Mad], sm_host: str = SM_HOST) -> Iterator[Tables]:
    return itertools.accumulate(requests, lambda now, request: now.after(request, sm_host),
                                initial=before)


def join(fabric: Fabric, *hosts: str, gid: bytes = BROADCAST_GID) -> None:
    """Makes them members, by default of the broadcast group, which is group 0. Others are created."""
    # Besides MGID, PortGID and JoinState, these take Q_Key, TClass, P_Key, SL and FlowLabel.
    mask = 0b11 | 1 << 16 | (0 if gid == BROADCAST_GID else 0b100 | 0b11 << 6 | 0b11 << 12)
    for host in hosts:
        record = gid + fabric.node(host).gid + struct.pack(">I4xH6xB", 1, 0xFFFF, 1)
        if fabric.probe.call(Mad.sa(mad.SET, mad.MEMBER_RECORD, record, mask), fabric.probe.sm_lid).status:
            raise LookupError(f"the SA has not let {host} join")


def group_of(fabric: Fabric, host: str, gid: bytes) -> Optional[int]:
    """The number of that group, if the SA has the host as a member."""
    request = Mad.sa(mad.GET, mad.MEMBER_RECORD, gid + fabric.node(host).gid, 0b11)
    answer = fabric.probe.call(request, fabric.probe.sm_lid)
    return None if answer.status else int.from_bytes(answer.data[36:38], "big") - FIRST_MLID


def sa_rate(fabric: Fabric, slid: int, dlid: int) -> Optional[int]:
    """The code for the rate of the SA's path, if it has one."""
    request = Mad.sa(mad.GET, mad.PATH_RECORD, bytes(40) + struct.pack(">HH", dlid, slid), 0b11 << 4)
    answer = fabric.probe.call(request, fabric.probe.sm_lid)
    return None if answer.status else answer.data[55] & 0x3F


@dataclass(frozen=True)
class Opinion:
    all_paths: bool
    credit_loop: bool


def ibdmchk(fabric: Fabric, sm: OpenSM, tables: Tables, offset: int = 0) -> Opinion:
    """On these tables, and the links of OpenSM's last heavy sweep. It needs DUMPS.

    It takes switches to have the hosts' LMC, so it is shown one LID of each: that at `offset`.
    """
    unicast, multicast = fabric.folder / "read.fdbs", fabric.folder / "read.mcfdbs"
    multicast.write_text("")
    unicast.write_text("".join(
        f"osm_ucast_mgr_dump_ucast_routes: Switch {fabric.topology.guid(name):#018x}\n"
        "LID    : Port : Hops : Optimal\n" +
        "".join(f"0x{lids[0]:04X} : {port:03}  : 00   : yes\n" for lids in tables.lids.values()
                if (port := table[lids[offset % len(lids)]]) != 255)
        for name, table in tables.unicast.items()))
    # It may crash as it exits, so only its text counts.
    text = subprocess.run(["stdbuf", "-oL", "ibdmchk", "-s", sm.folder / "opensm-subnet.lst", "-f",
                           unicast, "-m", multicast], cwd=fabric.folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False).stdout
    missing = re.search(r"-E- Found \d+ missing paths", text)
    looped = "Found credit loop" in text
    assert missing or looped or "no credit loops found" in text, text[-2000:]
    return Opinion(not missing, looped)
