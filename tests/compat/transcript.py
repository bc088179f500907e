# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What a run of the command sent, got and printed, and how a fixture keeps that.

    == NAME STATUS
    > a request
    < a line of its reply
    | a line of output
"""

import json
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Exchange:
    request: str
    reply: list[str] = field(default_factory=list)

    @property
    def asked(self) -> dict[str, Any]:
        return dict(json.loads(self.request))

    def answer(self) -> dict[str, Any]:
        """The items, and the last line unless the reply goes on."""
        lines = [json.loads(line) for line in self.reply]
        return {"items": [line["item"] for line in lines if "item" in line],
                "last": next((line for line in lines if "item" not in line), None)}


@dataclass
class Run:
    status: int
    output: list[str] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)


def dump(runs: dict[str, Run]) -> str:
    lines = []
    for name, run in runs.items():
        lines.append(f"== {name} {run.status}")
        for exchange in run.exchanges:
            lines += [f"> {exchange.request}", *(f"< {line}" for line in exchange.reply)]
        lines += [f"| {line}" for line in run.output]
    return "".join(f"{line}\n" for line in lines)


def load(text: str) -> dict[str, Run]:
    runs = {}
    for line in text.splitlines():
        mark, _, rest = line.partition(" ")
        if mark == "==":
            name, status = rest.split()
            run = runs[name] = Run(int(status))
        elif mark == ">":
            run.exchanges.append(Exchange(rest))
        elif mark == "<":
            run.exchanges[-1].reply.append(rest)
        else:
            run.output.append(rest)
    return runs
