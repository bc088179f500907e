# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Stock OpenSM, the plugin and the floor, in turns on ibsim. Prints the medians as tables."""

import argparse
import collections
import math
import statistics
import sys
from pathlib import Path
from typing import Callable

from harness import Topology, fat_tree, from_file
from harness.topology import from_links

import scenarios
from rig import VARIANTS, Rig


def tree_of(pods: int) -> Topology:
    """Three levels. A pod has 8 leaves of 16 hosts and 8 spines; each row of spines has 4 cores."""
    leaves = range(8 * pods)
    return from_links(
        [(f"leaf{leaf}", f"host{leaf}-{host}") for leaf in leaves for host in range(16)] +
        [(f"leaf{leaf}", f"spine{leaf // 8 * 8 + row}") for leaf in leaves for row in range(8)] +
        [(f"spine{spine}", f"core{spine % 8 * 4 + i}") for spine in leaves for i in range(4)])


def show(value: float) -> str:
    if math.isnan(value):
        return "never"
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"


def ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2g}" if theirs > 0 and not math.isnan(ours) else ""


def compare(title: str, topology: Topology, scenario: Callable[[Rig], scenarios.Figures],
            rounds: int, variants: list[str], polls: bool = False) -> None:
    figures: dict[str, dict[str, list[float]]] = {}
    for number in range(rounds):
        for variant in variants:
            with Rig(topology, variant, polls) as rig:
                for name, value in scenario(rig):
                    print(f"round {number + 1}, {variant}: {name}: {show(value)}", file=sys.stderr)
                    figures.setdefault(name, collections.defaultdict(list))[variant].append(value)

    controls = [variant for variant in variants if variant != "plugin" and "plugin" in variants]
    head = [title, *variants, *(f"plugin / {control}" for control in controls)]
    print(f"\n| {' | '.join(head)} |\n|{' --- |' * len(head)}")
    for name, values in figures.items():
        median = {variant: statistics.median(values[variant] or [0]) for variant in variants}
        cells = [name, *(show(median[variant]) if values[variant] else "" for variant in variants),
                 *(ratio(median["plugin"], median[control]) for control in controls)]
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topology", type=Path, help="an ibnetdiscover dump for the sweep figures")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--variant", action="append", choices=VARIANTS, help="by default, all")
    parser.add_argument("--only", choices=("traps", "sweeps", "cables", "spines", "polls", "growth"))
    given = parser.parse_args()
    variants = given.variant or list(VARIANTS)
    routing_variants = [variant for variant in variants if variant != "floor"]  # it moves no route

    tree = fat_tree(leaves=24, spines=12, hosts=12, links=1)
    if given.only in (None, "traps"):
        compare("fat tree, 324 nodes", tree, scenarios.small_fabric, given.rounds, variants)
    title = "fat tree, 324 nodes"
    if given.topology and given.topology.is_file():
        title, tree = given.topology.name, from_file(given.topology)
    elif given.topology:
        print(f"skipped: there is no {given.topology}; using the fat tree", file=sys.stderr)
    if given.only in (None, "sweeps"):
        compare(title, tree, scenarios.large_fabric, given.rounds, routing_variants)
    if given.only in (None, "cables"):
        compare(title, tree, scenarios.failing_cables, given.rounds, routing_variants)
    if given.only in (None, "spines"):
        compare(title, tree, scenarios.dead_spines, given.rounds, routing_variants)
    if given.only in (None, "polls"):
        compare(title, tree, scenarios.polls, given.rounds, routing_variants, polls=True)
    if given.only in (None, "growth"):
        for pods in 2, 22:
            compare(f"three levels, {144 * pods + 32:,} nodes", tree_of(pods),
                    scenarios.growing_fabric, given.rounds, routing_variants)


if __name__ == "__main__":
    main()
