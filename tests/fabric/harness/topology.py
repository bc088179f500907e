# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Topologies in the format that ibsim reads and ibnetdiscover writes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

End = tuple[str, int]

SWITCH_GUIDS = 0x0002C90000200000
HOST_GUIDS = 0x0002C90000100000


@dataclass
class Topology:
    text: str
    # Both directions of every cable, by node name and port. Empty for a file.
    peers: dict[End, End] = field(default_factory=dict)

    def size_arguments(self) -> list[str]:
        """ibsim's table sizes, which by default are too small for a large fabric."""
        nodes = re.findall(r"^(Switch|Ca|Hca|Rt)\s+(\d+)", self.text, re.MULTILINE)
        switches = sum(kind == "Switch" for kind, _ in nodes)
        ports = sum(int(count) + 1 for _, count in nodes)
        return ["-N", str(len(nodes) + 8), "-S", str(switches + 8), "-P", str(ports + 64)]


def from_file(path: Path) -> Topology:
    return Topology(Path(path).read_text())


def fat_tree(leaves: int = 3, spines: int = 2, hosts: int = 4, links: int = 2) -> Topology:
    """Two levels, with `links` parallel cables between each leaf and each spine.

    "hostL-H" is on port H + 1 of "leafL". The uplinks follow, those to "spine0" first, and a
    leaf's last port has no cable. By default: hosts on 1-4, spine0 on 5-6, spine1 on 7-8.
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
