# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Topologies in the format that ibsim reads and ibnetdiscover writes."""

import collections
import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable, Mapping, Optional

End = tuple[str, int]

SWITCH_GUIDS = 0x0002C90000200000
HOST_GUIDS = 0x0002C90000100000


@dataclass
class Topology:
    text: str
    # Both directions of every cable, by node name and port. Empty for a file.
    peers: dict[End, End] = field(default_factory=dict)

    def ends(self) -> list[End]:
        """Every port, with a cable or not, and port 0 of each switch."""
        nodes = re.findall(r'^(Switch|Ca|Hca|Rt)\s+(\d+)\s+"([^"]*)"', self.text, re.MULTILINE)
        return [(name, number) for kind, count, name in nodes
                for number in range(kind != "Switch", int(count) + 1)]

    def trunks(self) -> list[End]:
        """One end of each cable between two switches."""
        return sorted(end for end, peer in self.peers.items()
                      if end < peer and not end[0].startswith("host")
                      and not peer[0].startswith("host"))

    def guid(self, switch: str) -> int:
        found = re.search(rf'switchguid=(\w+)\nSwitch\s+\d+ "{switch}"', self.text)
        assert found
        return int(found[1], 16)

    def size_arguments(self) -> list[str]:
        """ibsim's table sizes, which by default are too small for a large fabric."""
        nodes = re.findall(r"^(Switch|Ca|Hca|Rt)\s+(\d+)", self.text, re.MULTILINE)
        switches = sum(kind == "Switch" for kind, _ in nodes)
        ports = sum(int(count) + 1 for _, count in nodes)
        return ["-N", str(len(nodes) + 8), "-S", str(switches + 8), "-P", str(ports + 64)]


def from_file(path: Path) -> Topology:
    return Topology(Path(path).read_text())


def from_cables(cables: Iterable[tuple[End, End]],
                ports: Optional[Mapping[str, int]] = None) -> Topology:
    """A node is a host if its name begins with "host", and else a switch.

    It has as many ports as its cables need. `ports` gives it more, or adds a node with no cable.
    Hosts come first, so the first one that is named is where an SM starts by default.
    """
    peers = {near: far for cable in cables for near, far in (cable, cable[::-1])}
    counts = dict(ports or {})
    for name, number in peers:
        counts[name] = max(counts.get(name, 0), number)
    cabled = dict.fromkeys(name for name, _ in peers)
    names = sorted({**cabled, **counts}, key=lambda name: not name.startswith("host"))
    return _build({name: counts[name] for name in names}, peers)


def fat_tree(leaves: int = 3, spines: int = 2, hosts: int = 4, links: int = 2,
             spares: Optional[Mapping[str, int]] = None) -> Topology:
    """Two levels, with `links` parallel cables between each leaf and each spine.

    "hostL-H" is on port H + 1 of "leafL". The uplinks follow, those to "spine0" first, and a
    leaf's last port has no cable. By default: hosts on 1-4, spine0 on 5-6, spine1 on 7-8.
    `spares` are further nodes with no cable, and how many ports they have.
    """
    cables: dict[End, End] = {}
    for leaf in range(leaves):
        for host in range(hosts):
            cables[f"leaf{leaf}", host + 1] = (f"host{leaf}-{host}", 1)
        for uplink in range(spines * links):
            spine, link = divmod(uplink, links)
            cables[f"leaf{leaf}", hosts + uplink + 1] = (f"spine{spine}", leaf * links + link + 1)
    peers = cables | {far: near for near, far in cables.items()}

    ports = {f"host{leaf}-{host}": 1 for leaf in range(leaves) for host in range(hosts)}
    ports |= {f"leaf{leaf}": hosts + spines * links + 1 for leaf in range(leaves)}
    ports |= {f"spine{spine}": leaves * links for spine in range(spines)}
    return _build(ports | dict(spares or {}), peers)


def recabled(topology: Topology, peers: Mapping[End, End], ports: Optional[Mapping[str, int]] = None) -> Topology:
    """The same nodes with those cables, each given from both ends. `ports` is as for from_cables()."""
    counts = {name: number for name, number in topology.ends()} | dict(ports or {})
    return _build(counts, dict(peers))


def of_nvidia(topology: Topology, *nodes: str) -> Topology:
    """Gives these nodes NVIDIA's vendor ID, and the others another."""
    return Topology(re.sub(r'(?m)^\w+guid=\w+\n\w+\s+\d+ "(.*?)"',
                           lambda node: f"vendid={0x2c9 if node[1] in nodes else 0x1175:#x}\n{node[0]}",
                           topology.text), topology.peers)


def named(names: Mapping[str, str], topology: Optional[Topology] = None) -> Topology:
    """Gives nodes these descriptions."""
    topology = topology or fat_tree()
    return Topology(re.sub(r'(?m)^((?:Ca|Switch)\s+\d+ "([\w-]+)")$',
                           lambda node: f'{node[1]} # "{names.get(node[2], node[2])}"',
                           topology.text), topology.peers)


def from_links(links: Iterable[tuple[str, str]]) -> Topology:
    """As from_cables(), with each node's ports numbered in the order in which it is named."""
    used: collections.Counter[str] = collections.Counter()

    def next_port(name: str) -> End:
        used[name] += 1
        return name, used[name]

    return from_cables([(next_port(one), next_port(other)) for one, other in links])


def three_levels(pods: int = 3, hosts: int = 2) -> Topology:
    """Each pod has two leaves and two spines, and each spine two cores of its own row."""
    leaves = range(2 * pods)
    return from_links(
        [(f"leaf{leaf}", f"host{leaf}-{host}") for leaf in leaves for host in range(hosts)] +
        [(f"leaf{leaf}", f"spine{leaf // 2 * 2 + row}") for leaf in leaves for row in (0, 1)] +
        [(f"spine{spine}", f"core{spine % 2 * 2 + i}") for spine in leaves for i in (0, 1)])


def grid(size: int, wrap: bool) -> Topology:
    """A square mesh or torus of "swX-Y", with "hostX-Y" on port 1; x is on 2 and 3, y on 4 and 5."""
    cables = []
    for x, y in itertools.product(range(size), repeat=2):
        cables.append(((f"sw{x}-{y}", 1), (f"host{x}-{y}", 1)))
        if wrap or x + 1 < size:
            cables.append(((f"sw{x}-{y}", 2), (f"sw{(x + 1) % size}-{y}", 3)))
        if wrap or y + 1 < size:
            cables.append(((f"sw{x}-{y}", 4), (f"sw{x}-{(y + 1) % size}", 5)))
    return from_cables(cables)


def _build(ports: Mapping[str, int], peers: dict[End, End]) -> Topology:
    return Topology("\n".join(_node(index, name, count, peers)
                              for index, (name, count) in enumerate(ports.items())), peers)


def _node(index: int, name: str, ports: int, peers: dict[End, End]) -> str:
    if name.startswith("host"):
        text = f'caguid={HOST_GUIDS + index * 16:#x}\nCa\t{ports} "{name}"\n'
    else:
        text = f'switchguid={SWITCH_GUIDS + index * 16:#x}\nSwitch\t{ports} "{name}"\n'
    for port in range(1, ports + 1):
        if peer := peers.get((name, port)):
            text += f'[{port}]\t"{peer[0]}"[{peer[1]}]\n'
    return text
