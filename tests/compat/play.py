# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Runs the session: with a command, or with the requests that a released command sent."""

import functools
import json
import re
import shlex
from pathlib import Path
from typing import Any, Callable, Iterable

import sockets
from compare import Leeway, differences
from harness import Fabric, Log, Process, wait_for
from scene import VISITOR, Scene
from session import LAST_STEPS, STEPS, Step
from transcript import Exchange, Run

# The row in the reply to an order that the port may or may not have confirmed by then.
_UNCONFIRMED = Leeway(any_type=frozenset({"peer", "since", "reason", "state", "run", "left"}),
                      any_value=frozenset({"routed_around"}))

_NAGIOS = re.compile(r"TRAPGUARD (\w+) - [^|]+(?:\|(.*))?")
_DATUM = re.compile(r" (\w+)=(\d+)(\S*)")


def run_step(fabric: Fabric, command: Path, step: Step, answer: sockets.Answerer,
             meanwhile: Callable[[], object] = lambda: None) -> Run:
    socket, written = fabric.folder / "stand-in.sock", Log(fabric.folder / f"{step.name}.exec")
    argv = [str(command), "--socket", str(socket), *shlex.split(step.line)]
    env = {"EXEC_OUTPUT": str(written.path)}
    with sockets.serving(socket, answer) as exchanges:
        process = (fabric.spawn(VISITOR, *argv, env=env) if step.attached else
                   Process(argv, fabric.folder, step.name, env))
        fabric.callback(process.stop)
        if step.meanwhile:
            wait_for(lambda: any(each.asked.get("follow") for each in exchanges), "a follower")
            meanwhile()
            process.stdout.wait("")
            process.stop()
        status = process.wait()
    print(process.stderr.text(), end="")
    return Run(status, (written.text() or process.stdout.text()).splitlines(), exchanges)


def with_command(scene: Scene, command: Path, steps: Iterable[Step]) -> dict[str, Run]:
    runs = {}
    for step in steps:
        step.before(scene)
        runs[step.name] = run_step(
            scene.fabric, command, step, functools.partial(sockets.ask, scene.sm),
            functools.partial(step.meanwhile or id, scene))
    return runs


def _parse_output(lines: list[str]) -> list[Any]:
    """What programs read: JSON and the Nagios line. Text for people may change."""
    return [_parse_json(line) if line.startswith("{") else _parse_nagios(line)
            for line in lines if line.startswith(("{", "TRAPGUARD "))]


def _parse_json(line: str) -> object:
    value = json.loads(line)
    if isinstance(value.get("ports"), list):
        value["order of ports"] = " ".join(str(row.get("state")) for row in value["ports"])
    return value


def _parse_nagios(line: str) -> object:
    if not (match := _NAGIOS.fullmatch(line)):
        return line
    data = {label: {"value": int(value), "limits": limits}
            for label, value, limits in _DATUM.findall(match[2] or "")}
    return {"verdict": match[1], "data": data}


def session_differences(old: dict[str, Run], new: dict[str, Run]) -> list[str]:
    def seen(run: Run) -> object:
        return {"status": run.status, "output": _parse_output(run.output)}

    leeways = {step.name: step.leeway for step in STEPS + LAST_STEPS}
    return [each for name in old
            for each in differences(seen(old[name]), seen(new[name]), leeways[name], name)]


def with_requests(scene: Scene, step: Step, old: Run) -> list[str]:
    """Sends the step's recorded requests, and returns how the replies differ."""
    step.before(scene)
    exchanges = old.exchanges
    if not step.line.startswith(("disable", "release")) or len(exchanges) == 1:
        return [each for exchange in exchanges for each in _replay(scene, step, exchange, step.leeway)]
    # The others only wait for the port. It must not answer before the reply is made.
    with scene.fabric.sim.frozen():
        return _replay(scene, step, exchanges[0], _UNCONFIRMED)


def _replay(scene: Scene, step: Step, old: Exchange, leeway: Leeway) -> list[str]:
    if old.asked.get("follow") and step.meanwhile:
        step.meanwhile(scene)
    new = Exchange(old.request, list(sockets.ask(scene.sm, old.request)))
    return [f"{old.request}: {each}" for each in differences(old.answer(), new.answer(), leeway)]
