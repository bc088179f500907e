# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard path and explain for ever larger jobs, beside ibnetdiscover on the same fabric."""

import argparse
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Sequence

from harness import Topology, from_file, wait_for
from harness.paths import program

from rig import Rig
from storms import ratio, show, tree_of

LIMIT = 900.0


def seconds(rig: Rig, argv: Sequence[object]) -> float:
    began = time.monotonic()
    rig.sm.cli(*argv)
    return time.monotonic() - began


def discovery(rig: Rig) -> float:
    began = time.monotonic()
    rig.fabric.run(rig.hosts[1], program("ibnetdiscover"), timeout=LIMIT)
    return time.monotonic() - began


def compare(title: str, topology: Topology, rounds: int) -> None:
    with Rig(topology, "plugin") as rig:
        wait_for(lambda: not rig.sm.ask("status")[0]["inventory"]["pending"], "the inventory")
        items = rig.sm.ask("cabling")
        adapters = [item for item in items if item.get("node_type") == "host" and not item["in_switch"]]
        hosts = sorted({re.split("[ .]", item["name"])[0] for item in adapters
                        if not item["name_shared"] and "Mellanox" not in item["name"]})
        trunk = "{}/{}".format(*rig.sources(1)[0])
        commands: dict[str, list[object]] = {
            "two hosts": ["path", hosts[len(hosts) // 4], hosts[len(hosts) // 2]],
            "1,000 adapters": ["path", *(item["guid"] for item in adapters[::len(adapters) // 1000][:1000])],
            f"all {len(hosts):,} hosts, with {len(adapters):,} adapters": ["path", *hosts],
            "the same with --since": ["path", "--since", "1h", *hosts],
            "the same as JSON": ["path", "--json", *hosts],
            "a dry run, with whose routes use the link": ["drain", "--dry-run", trunk]}
        runs = [[discovery(rig), *(seconds(rig, argv) for argv in commands.values())]
                for _ in range(rounds)]
    control, *medians = (float(statistics.median(times)) for times in zip(*runs))
    print(f"\n| {title} | s | of ibnetdiscover's {show(control)} s |\n|{' --- |' * 3}")
    for name, median in zip(commands, medians):
        print(f"| {name} | {show(median)} | {ratio(median, control)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topology", type=Path, help="an ibnetdiscover dump with 1,000 adapters or more")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pods", type=int, default=79, help="of the made-up tree, or 0 for none")
    given = parser.parse_args()

    if given.topology and given.topology.is_file():
        compare(given.topology.name, from_file(given.topology), given.rounds)
    else:
        print("skipped: TOPOLOGY names no file", file=sys.stderr)
    if given.pods:
        compare(f"three levels, {144 * given.pods + 32:,} nodes", tree_of(given.pods), given.rounds)


if __name__ == "__main__":
    main()
