# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard watch, with its files in a scratch folder."""

from pathlib import Path
from typing import Mapping, Sequence

from .paths import program
from .server import Server
from .wait import wait_for


class Watch(Server):
    def __init__(self, folder: Path, arguments: Sequence[str], env: Mapping[str, str]) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        run_dir = Path(env.get("TRAPGUARD_RUN_DIR") or folder / "run")
        self.socket = run_dir / "watch.sock"
        super().__init__([program("trapguard"), "watch", *arguments], folder, "watch",
                         {"STATE_DIRECTORY": str(folder), "TRAPGUARD_RUN_DIR": str(run_dir),
                          "TRAPGUARD_CONFIG_DIR": str(folder), **env})

    def wait_ready(self) -> None:
        """Until it knows the cables."""
        def knows() -> bool:
            assert self.poll() is None, self.stderr.tail()
            try:
                return bool(self.ask("status")[0]["inventory"]["expected"])
            except (OSError, RuntimeError):
                return False

        wait_for(knows, lambda: f"the first discovery:\n{self.stderr.tail()}")

    def close(self) -> None:
        if status := self.stop():
            raise AssertionError(f"watch exited with status {status}:\n{self.stderr.tail()}")
