# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Steps for the tests of routing."""

from typing import Optional

import tables
from harness import Fabric, OpenSM, wait_for
from harness.topology import End
from links import Row, name, row
from steps import flood

# What `left.why` says while routing is still at work.
PASSING = ("the switches have yet", "OpenSM has to sweep", "a switch does not answer")


def wait_settled(sm: OpenSM, end: End) -> Row:
    """Waits until routing has done all that it will for a link that it is to avoid."""
    def settled() -> Optional[Row]:
        found = row(sm, end)
        why = found["left"] and (found["left"]["why"] or "")
        return found if why is not None and not why.startswith(PASSING) else None

    return wait_for(settled, lambda: f"routing to settle: {row(sm, end)}")


def make_noisy(fabric: Fabric, sm: OpenSM, *ends: End, traps: int = 11) -> None:
    for end in ends:
        flood(fabric, fabric.port(*end), traps)
    for end in ends:
        wait_settled(sm, end)


def calm(sm: OpenSM, *ends: End) -> None:
    """Ends their runs, as a minute of silence would."""
    for end in ends:
        sm.cli("release", name(end))


def engine(sm: OpenSM) -> Optional[str]:
    return sm.ask("status")[0]["routing"]["engine"]  # type: ignore[no-any-return]


def heavy_sweeps(sm: OpenSM) -> int:
    return len(sm.log.lines("SUBNET UP"))


def roots(fabric: Fabric, prefix: str) -> dict[str, object]:
    """The line of opensm.conf for a root file with the switches whose names begin so."""
    path = fabric.folder / "roots"
    names = {node for node, _ in fabric.topology.peers if node.startswith(prefix)}
    path.write_text("".join(f"{fabric.topology.guid(node):#x}\n" for node in sorted(names)))
    return {"root_guid_file": path}


def torus(fabric: Fabric, size: int) -> dict[str, object]:
    path, guid = fabric.folder / "torus.conf", fabric.topology.guid
    path.write_text(f"torus {size} {size} 1\nxp_link {guid('sw0-0'):#x} {guid('sw1-0'):#x}\n"
                    f"yp_link {guid('sw0-0'):#x} {guid('sw0-1'):#x}\n")
    return {"torus_config": path, "qos": True}


def join_all(fabric: Fabric, *hosts: str) -> tables.Tables:
    """Returns the tables once the group's tree reaches them all."""
    def whole() -> Optional[tables.Tables]:
        found = tables.read(fabric)
        try:
            return found if all(found.listeners(host) >= set(hosts) for host in hosts) else None
        except AssertionError:  # OpenSM is between two trees
            return None

    tables.join(fabric, *hosts)
    return wait_for(whole, "the multicast tree")
