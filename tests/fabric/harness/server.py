# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What the plugin and trapguard watch have in common: a process with trapguard's socket."""

import json
import os
import subprocess
from pathlib import Path
from socket import AF_UNIX, socket as Socket
from typing import Any, Mapping, Optional

from .paths import program
from .process import Process
from .wait import TIMEOUT


class Server(Process):
    socket: Path

    def connect(self) -> Socket:
        client = Socket(AF_UNIX)
        client.settimeout(TIMEOUT)
        try:
            client.connect(str(self.socket))
        except OSError:
            client.close()
            raise
        return client

    def reply(self, command: str, **keys: object) -> list[dict[str, Any]]:
        """Every line of the answer, the last one too."""
        text = self._converse(json.dumps({"version": 1, "command": command, **keys}) + "\n")
        return [json.loads(line) for line in text.split("\n") if line]

    def ask(self, command: str, **keys: object) -> list[dict[str, Any]]:
        """The items of the answer. Raises RuntimeError if it is refused."""
        *lines, last = self.reply(command, **keys)
        if not last.get("ok"):
            raise RuntimeError(f"{command}: {last.get('error', 'the answer was cut short')}")
        return [line["item"] for line in lines]

    def cli(self, *argv: object, check: bool = True,
            env: Optional[Mapping[str, str]] = None) -> subprocess.CompletedProcess[str]:
        """Runs trapguard on this socket, unattached to the fabric."""
        result = subprocess.run(
            [program("trapguard"), "--socket", str(self.socket), *map(str, argv)], check=False,
            env={**os.environ, "TRAPGUARD_TIMEOUT": f"{TIMEOUT:g}", **(env or {})},
            stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=2 * TIMEOUT)
        if check and result.returncode:
            raise AssertionError(f"{argv} exited with status {result.returncode}:\n{result.stderr}")
        return result

    def _converse(self, request: str) -> str:
        with self.connect() as client, client.makefile("rb") as reply:
            client.sendall(request.encode())
            return reply.read().decode()
