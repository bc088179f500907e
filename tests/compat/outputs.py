# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What a scene shows besides the answers on its socket."""

import json
import re
from pathlib import Path
from typing import Any

import inband
import interface
from harness import Log, wait_for
from harness.paths import TRAPGUARD
from scene import SA_KEY, VISITOR, Scene

_SERIES = re.compile(r"^(\w+)\{(.*)\} (\S+)$", re.MULTILINE)
_LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')


def metrics(scene: Scene) -> str:
    """The second file from now, since the first may have been begun already."""
    scene.keep_active()
    for _ in range(2):
        scene.metrics.unlink(missing_ok=True)
        wait_for(scene.metrics.exists, "the metrics")
    return scene.metrics.read_text()


def parse_metrics(text: str) -> dict[str, Any]:
    families: dict[str, Any] = {
        name: {"type": kind, "series": {}}
        for name, kind in re.findall(r"^# TYPE (\w+) (\w+)$", text, re.MULTILINE)}
    for name, labels, value in _SERIES.findall(text):
        pairs = [f'{key}="{"" if key == "version" else word}"'
                 for key, word in sorted(_LABEL.findall(labels))]
        is_time = name.endswith(("_time_seconds", "_timestamp_seconds"))
        families[name]["series"][f"{{{','.join(pairs)}}}"] = {
            "count": float(value) > 1e9 if is_time else float(value)}
    return families


def journal(scene: Scene) -> str:
    return "".join(f"{line}\n" for line in Log(scene.journal).wait("", len(scene.sm.ask("events"))))


def other_commands(scene: Scene) -> dict[str, Any]:
    """The JSON of the commands that ask the plugin nothing, or look at its process."""
    before = len(scene.sm.ask("subscribers"))
    listener = scene.fabric.spawn(VISITOR, "trapguard", "listen", "-j", "-t", "130", "-c", "1")
    wait_for(lambda: len(scene.sm.ask("subscribers")) > before, "the listener")
    sent = scene.fabric.run("host0-1", "trapguard", "send", "-j", "-t", "130", "-c", "1")
    scene.sent += 1
    return {"send": json.loads(sent.stdout), "listen status": listener.wait(),
            "listen": json.loads(listener.stdout.text()),
            "doctor": json.loads(scene.sm.cli("doctor", "--json").stdout)}


def table(scene: Scene) -> str:
    scene.keep_active()
    return inband.fetch(scene.fabric, VISITOR, SA_KEY).hex("\n", -48) + "\n"


def observe(scene: Scene) -> dict[str, str]:
    """By the name of the fixture."""
    return {"metrics.prom": metrics(scene), "inband.hex": table(scene), "journal": journal(scene),
            "commands.json": json.dumps(other_commands(scene), indent=1) + "\n"}


def read_history(path: Path) -> dict[str, Any]:
    """All that the command finds in the file, and its complaints."""
    report, events = (interface.run(path.parent, TRAPGUARD, command, "--history", path, "--since",
                                    "@1", "--json") for command in ("report", "events"))
    return {"cables": json.loads(report.stdout)["cables"], "stderr": report.stderr + events.stderr,
            "events": [json.loads(line) for line in events.stdout.splitlines()]}


def rows_after_restart(scene: Scene, state: str) -> list[dict[str, Any]]:
    scene.sm.close()
    scene.state_file.write_text(state)
    scene.start_sm()
    return scene.sm.ask("ports")
