# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard scan beside ibqueryerrors, and its time and memory as fabrics grow."""

import argparse
import statistics
import sys
import time
from pathlib import Path
from typing import Sequence

from harness import Fabric, Topology, from_file
from harness.paths import program

from routes import Cabling
from storms import ratio, show, tree_of

LIMIT = 900.0
SCAN = [program("trapguard"), "scan", "--quiet", "--interval", "0"]
QUERY_ERRORS = [program("ibqueryerrors"), "--counters"]


def measure(fabric: Fabric, node: str, argv: Sequence[str]) -> tuple[float, float]:
    """Seconds, and the MB of its largest process."""
    began = time.monotonic()
    result = fabric.run(node, "time", "--format=%M", *argv, check=False, timeout=LIMIT)
    seconds = time.monotonic() - began
    if result.returncode not in (0, 1) or not result.stdout or "unread" in result.stdout:
        raise RuntimeError(f"{argv} has not read the fabric:\n{result.stdout}{result.stderr}")
    return seconds, int(result.stderr.split()[-1]) * 1024 / 1e6


def compare(title: str, topology: Topology, delay_ms: int, rounds: int) -> None:
    hosts = Cabling(topology).adapters
    with Fabric(topology, strict=bool(delay_ms)) as fabric:
        sm = fabric.start_sm(hosts[0], plugins=(), wait=False)
        sm.log.wait("SUBNET UP", timeout=LIMIT)
        dump = fabric.folder / "dump"
        dump.write_text(fabric.run(hosts[1], "ibnetdiscover", timeout=LIMIT).stdout)
        if delay_ms:
            fabric.sim.delay(delay_ms)
        commands = QUERY_ERRORS, SCAN, [*SCAN, "--from", str(dump), "--plan", str(dump)]
        runs = [[measure(fabric, hosts[1], argv) for argv in commands] for _ in range(rounds)]
    theirs, ours, offline = ([statistics.median(run[index][figure] for run in runs)
                              for figure in (0, 1)] for index in range(len(commands)))
    print(f"| {title} | {delay_ms} | {show(theirs[0])} | {show(ours[0])} |",
          f"{ratio(ours[0], theirs[0])} | {show(ours[1])} | {show(offline[0])} |",
          f"{show(offline[1])} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fabrics", type=Path, help="the folder that has the public dumps")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=("delayed", "sizes"))
    given = parser.parse_args()

    print("| fabric | delay, ms | ibqueryerrors, s | scan, s | ratio | scan, MB |",
          f"its dump against itself, s | the same, MB |\n|{' --- |' * 8}")
    for name, delay_ms in ("topograph-example.topo", 1), ("selene.compute.topo", 0):
        if given.only == ("sizes" if delay_ms else "delayed"):
            continue
        if given.fabrics and (given.fabrics / name).is_file():
            compare(name, from_file(given.fabrics / name), delay_ms, given.rounds)
        else:
            print(f"skipped: TG_FABRICS names no folder with {name}", file=sys.stderr)
    for pods in () if given.only == "delayed" else (7, 72):
        compare(f"three levels, {144 * pods + 32:,} nodes", tree_of(pods), 0, given.rounds)


if __name__ == "__main__":
    main()
