# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Runs trapguard scan, and reads what it has found."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any, Callable, Iterable

import pytest

from harness import Fabric, Mad, mad
from harness.paths import program
from harness.topology import End
from harness.wait import TIMEOUT
from links import end_of

Findings = dict[str, Any]

DATA = Path(__file__).parent / "data"
NODE = "host0-1"  # where scan and watch run, one port from the SM


def scan(fabric: Fabric, *arguments: object, node: str = NODE) -> Findings:
    result = fabric.run(node, "trapguard", "scan", "--json", "--interval", 0, *arguments,
                        check=False)
    return _findings(result.returncode, result.stdout, result.stderr)


def scan_around(fabric: Fabric, fault: Callable[[], object], *arguments: object) -> Findings:
    """The fault comes between the two readings."""
    while True:
        process = fabric.spawn(NODE, "trapguard", "scan", "--json", "--interval", "1s", *arguments)
        process.stderr.wait("waiting for the second reading")
        with process.frozen():
            if in_time := not process.stderr.lines("again"):
                fault()
        status = process.wait()
        if in_time:
            return _findings(status, process.stdout.text(), process.stderr.text())


def offline(*arguments: object) -> "subprocess.CompletedProcess[str]":
    """Runs trapguard with no fabric."""
    return subprocess.run([program("trapguard"), *map(str, arguments)], check=False,
                          capture_output=True, encoding="utf-8", timeout=TIMEOUT)


def scan_dump(dump: Path, *arguments: object) -> Findings:
    result = offline("scan", "--json", "--from", dump, *arguments)
    return _findings(result.returncode, result.stdout, result.stderr)


def bad_cables(findings: Findings) -> dict[frozenset[End], list[str]]:
    return {frozenset(end_of(end) for end in (item, item["peer"]) if end): item["causes"]
            for item in findings["ports"]}


def cable(fabric: Fabric, end: End) -> frozenset[End]:
    return frozenset({end, fabric.topology.peers[end]})


def write_dump(fabric: Fabric) -> Path:
    path = fabric.folder / "earlier.topo"
    path.write_text(fabric.run(NODE, "ibnetdiscover").stdout)
    return path


def writes(mads: Iterable[Mad]) -> list[Mad]:
    """All but Gets, answers and what goes to the SA."""
    return [each for each in mads if each.mgmt_class != mad.CLASS_SA
            and each.method != mad.GET and not each.method & mad.RESPONSE]


def real_fabric(name: str) -> Path:
    if not os.environ.get("TG_FABRICS"):
        pytest.skip(f"set TG_FABRICS to a folder with {name}")
    return Path(os.environ["TG_FABRICS"]) / name


def _findings(status: int, output: str, errors: str) -> Findings:
    assert status in (0, 1), errors
    findings: Findings = json.loads(output)
    assert findings["ok"] == (status == 0)
    return findings
