# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The fabric harness, with every SM and program in the guest, and nothing preloaded."""

import itertools
import subprocess
from pathlib import Path
from typing import Any, Mapping, Optional, Sequence

from bridge import Adapter
from guest import Guest
from harness import Fabric, OpenSM, Process, Server, Topology, Watch
from harness.wait import TIMEOUT

# An emulated processor on a busy machine is slow, and must not be taken for a dead node.
_PATIENT = {"transaction_timeout": 1000, "sminfo_polling_timeout": 1000}
_serial = itertools.count()


def _with_run_dir(env: Mapping[str, str]) -> dict[str, str]:
    """The shared folder can hold no socket."""
    return {"TRAPGUARD_RUN_DIR": f"/run/trapguard{next(_serial)}", **env}


class GuestProcess(Process):
    """SIM_HOST names its node, as it does for umad2sim."""

    def __init__(self, fabric: "KernelFabric", *arguments: Any) -> None:
        self.fabric = fabric
        self._status: Optional[int] = None
        super().__init__(*arguments)

    def poll(self) -> Optional[int]:
        if self._status is None:
            self._status = self.fabric.guest.call("poll", self.pid)
        return self._status

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            self.fabric.guest.call("kill", self.pid, number)

    def _start(self, argv: Sequence[str], folder: Path, env: Mapping[str, str]) -> int:
        self.node = env["SIM_HOST"]
        for log in self.stdout, self.stderr:
            log.path.write_bytes(b"")
        return int(self.fabric.guest.call("spawn", argv, env, self.fabric.adapter(self.node).name,
                                          folder, self.stdout.path, self.stderr.path))

    def _close_input(self) -> None:
        """It has none."""


class GuestServer(GuestProcess, Server):
    def cli(self, *argv: object, check: bool = True,
            env: Optional[Mapping[str, str]] = None) -> subprocess.CompletedProcess[str]:
        """On the server's own host, so it can use the port too."""
        return self.fabric.run(self.node, "trapguard", "--socket", self.socket, *argv, check=check,
                               env={"TRAPGUARD_TIMEOUT": f"{TIMEOUT:g}", **(env or {})},
                               timeout=2 * TIMEOUT)

    def _converse(self, request: str) -> str:
        return str(self.fabric.guest.call("converse", self.socket, request, TIMEOUT))


class GuestOpenSM(GuestServer, OpenSM):
    def send_signal(self, number: int) -> None:
        self._note_signal(number)
        super().send_signal(number)


class GuestWatch(GuestServer, Watch):
    pass


class KernelFabric(Fabric):
    """A host gets its adapter when something first runs on it, and that takes a client slot."""

    def __init__(self, guest: Guest, topology: Optional[Topology] = None) -> None:
        self.guest = guest
        self._adapters: dict[str, Adapter] = {}
        super().__init__(topology, parent=guest.folder)
        self.callback(guest.check_kernel)
        self.callback(self._remove_adapters)

    def adapter(self, node: str) -> Adapter:
        if node not in self._adapters:
            self._adapters[node] = Adapter(self.guest.wire, self.sim.sockname, node)
        self._adapters[node].refresh()
        return self._adapters[node]

    def _remove_adapters(self) -> None:
        while self._adapters:
            self._adapters.popitem()[1].close()

    def _new_process(self, argv: Sequence[str], name: str, env: Mapping[str, str]) -> Process:
        return GuestProcess(self, argv, self.folder, name, env)

    def _new_sm(self, folder: Path, conf: Mapping[str, object], env: Mapping[str, str],
                arguments: Sequence[str], daemon: bool) -> OpenSM:
        return GuestOpenSM(self, folder, {**_PATIENT, **conf}, _with_run_dir(env), arguments, daemon)

    def _new_watch(self, folder: Path, arguments: Sequence[str], env: Mapping[str, str]) -> Watch:
        return GuestWatch(self, folder, arguments, _with_run_dir(env))

    def _env(self, node: str, preload: Sequence[str],
             env: Optional[Mapping[str, str]]) -> dict[str, str]:
        return {"SIM_HOST": node or self.topology.ends()[0][0], "PATH": "/usr/bin:/usr/sbin",
                **(env or {})}

    def _cut_off(self, sm: OpenSM) -> set[int]:
        return self.sim.cut_off(self.adapter(sm.env["SIM_HOST"]).id)
