# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Counts the routes between hosts over a link, from the few tables of a large fabric that it takes."""

import functools
import re
from typing import Callable

from harness import Topology
from harness.topology import End

_NODE = re.compile(r'^(?:sysimgguid=(\w+)\n)?(?:\w+guid=.*\n)?(Switch|Ca|Hca)\s+\d+\s+"([^"]+)".*\n'
                   r'((?:\[.*\n?)*)', re.M)
_PORT = re.compile(r'^\[(\d+)\]\S*\s+"([^"]+)"\[(\d+)\]', re.M)


class Cabling:
    """An adapter with its switch's SystemImageGUID is part of that switch, and is no host."""

    def __init__(self, topology: Topology) -> None:
        nodes = _NODE.findall(topology.text)
        systems = {name: system or name for system, _, name, _ in nodes}
        ports = {name: {int(port): (peer, int(far)) for port, peer, far in _PORT.findall(body)}
                 for _, kind, name, body in nodes if kind == "Switch"}
        self.adapters = [name for name in systems if name not in ports]
        self.links = {name: {port: far for port, far in cables.items() if far[0] in ports}
                      for name, cables in ports.items()}
        self.host_ports = {name: {port for port, (peer, _) in cables.items()
                                  if peer not in ports and systems[peer] != systems[name]}
                           for name, cables in ports.items()}


def crossing(cabling: Cabling, read_block: Callable[[str, int], bytes], blocks: int, end: End) -> int:
    block = functools.cache(read_block)

    def exit_of(switch: str, lid: int) -> int:
        return block(switch, lid // 64)[lid % 64]

    def is_host(switch: str, lid: int) -> bool:
        while far := cabling.links[switch].get(exit_of(switch, lid)):
            switch = far[0]
        return exit_of(switch, lid) in cabling.host_ports[switch]

    def senders(switch: str, lid: int) -> int:
        return len(cabling.host_ports[switch]) + sum(
            senders(peer, lid) for peer, port in cabling.links[switch].values()
            if exit_of(peer, lid) == port)

    return sum(senders(switch, lid) for switch, port in (end, cabling.links[end[0]][end[1]])
               for lid in range(1, 64 * blocks)
               if exit_of(switch, lid) == port and is_host(switch, lid))
