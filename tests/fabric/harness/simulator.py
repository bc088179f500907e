# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""One ibsim, on local sockets of its own."""

import itertools
import re
import uuid
from pathlib import Path
from typing import Sequence

from .mad import TRAP_REPRESS, Mad
from .paths import SANITIZER_RUNTIME, program, umad2sim
from .process import Process
from .topology import End, Topology
from .wait import wait_for


class Simulator(Process):
    def __init__(self, folder: Path, topology: Topology) -> None:
        self.sockname = f"tg-{uuid.uuid4().hex[:16]}"
        self.topology = topology
        self._commands = itertools.count()
        path = folder / "fabric.topo"
        path.write_text(topology.text)
        super().__init__([*self._command(), "-s", *topology.size_arguments(), str(path)], folder,
                         "ibsim", {"IBSIM_SOCKNAME": self.sockname})

    def env(self, node: str = "", preload: Sequence[str] = ()) -> dict[str, str]:
        """What attaches a libibumad program at a node, by default the topology's first."""
        return {"IBSIM_SOCKNAME": self.sockname, "SIM_HOST": node,
                "LD_PRELOAD": " ".join(filter(None, [SANITIZER_RUNTIME, umad2sim(), *preload]))}

    def console(self, command: str) -> str:
        """Runs a console command to its end, and returns what it printed."""
        assert self.popen.stdin
        start = self.stdout.size()
        mark = f"#done {next(self._commands)}."  # the console echoes comments
        self.popen.stdin.write(f"{command}\n{mark}\n".encode())
        self.popen.stdin.flush()
        wait_for(lambda: mark in self.stdout.text(start),
                 lambda: f"the simulator to run {command!r}:\n{self.stderr.tail()}")
        return self.stdout.text(start).partition(mark)[0]

    def repress_count(self, lid: int, since: int = 0) -> int:
        """How many TrapRepresses a LID has accepted. `since` is a size of stderr."""
        return self.stderr.text(since).count(f"lid {lid} got trap repress")

    def cut_off(self, pid: int) -> set[int]:
        """The TIDs of a client's SMPs that found no link or no SM. Only strict mode tells."""
        return {int(tid, 16) for tid in re.findall(rf"client {pid}: no (?:link|SM) for TID (\w+)",
                                                   self.stderr.text())}

    def went_down(self) -> set[End]:
        """Both ends of every link that has gone down. Only strict mode tells."""
        return {(name, int(number))
                for name, number in re.findall(r'link down at "(.*)"\[(\d+)\]', self.stderr.text())}

    def start_capture(self) -> None:
        self.console("Verbose 3")

    def captured(self) -> list[Mad]:
        """Every MAD that a client has sent since start_capture()."""
        dumps = re.findall(r"--- packet ---\n((?:[0-9a-f ]+\n){16})", self.stdout.text())
        return [Mad.unpack(bytes.fromhex(dump)) for dump in dumps]

    def captured_represses(self) -> list[Mad]:
        return [mad for mad in self.captured() if mad.method == TRAP_REPRESS]

    def close(self) -> None:
        self.stop()

    def _command(self) -> list[str]:
        return [program("ibsim")]
