# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Child processes, and the files that they write."""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path
from typing import Iterator, Mapping, Optional, Sequence

from .paths import program
from .wait import TIMEOUT, wait_for


class Log:
    """A file that another process appends to."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def text(self, since: int = 0) -> str:
        """What follows `since`, an earlier result of size()."""
        if not self.path.exists():
            return ""
        with self.path.open("rb") as file:
            file.seek(since)
            return file.read().decode(errors="replace")

    def lines(self, pattern: str = "", since: int = 0) -> list[str]:
        """The finished lines in which the regular expression is found."""
        search = re.compile(pattern).search
        return [line for line in self.text(since).split("\n")[:-1] if search(line)]

    def wait(self, pattern: str, count: int = 1, since: int = 0,
             timeout: float = TIMEOUT) -> list[str]:
        wait_for(lambda: len(self.lines(pattern, since)) >= count,
                 lambda: f"{count} of {pattern!r} in {self.path.name}:\n{self.tail()}", timeout)
        return self.lines(pattern, since)

    def tail(self) -> str:
        return self.text(max(0, self.size() - 4000))


class Process:
    """A child whose output goes to files, so that it never blocks on a pipe."""

    def __init__(self, argv: Sequence[str], folder: Path, name: str,
                 env: Mapping[str, str]) -> None:
        self.name = name
        self.stdout = Log(folder / f"{name}.out")
        self.stderr = Log(folder / f"{name}.err")
        self.pid = self._start(argv, folder, env)

    def poll(self) -> Optional[int]:
        """The exit status, minus the signal that ended it, or None while it runs."""
        return self.popen.poll()

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)

    def freeze(self) -> None:
        """Until SIGCONT. Its threads run on for a moment after SIGSTOP, so this waits for each."""
        def is_still(thread: Path) -> bool:
            try:
                return (thread / "stat").read_text().rpartition(") ")[2][0] in "TZ"
            except (FileNotFoundError, ProcessLookupError):
                return True

        self.send_signal(signal.SIGSTOP)
        wait_for(lambda: all(map(is_still, Path(f"/proc/{self.pid}/task").iterdir())),
                 f"{self.name} to stop")

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        self.freeze()
        try:
            yield
        finally:
            self.send_signal(signal.SIGCONT)

    def wait(self, timeout: float = TIMEOUT) -> int:
        wait_for(lambda: self.poll() is not None, f"{self.name} to exit", timeout)
        self._close_input()
        status = self.poll()
        assert status is not None
        return status

    def stop(self, number: int = signal.SIGTERM) -> int:
        """Signals the process and returns its status. One that hangs is killed."""
        self.send_signal(number)
        self.send_signal(signal.SIGCONT)
        try:
            return self.wait()
        except TimeoutError:
            self.send_signal(signal.SIGKILL)
            return self.wait()

    def _start(self, argv: Sequence[str], folder: Path, env: Mapping[str, str]) -> int:
        # The child dies with us even if we are killed, and only it gets the preloads.
        command = [program("setpriv"), "--pdeathsig", "KILL", "env", "-u", "IBSIM_SERVER_NAME",
                   *(f"{key}={value}" for key, value in env.items()), *argv]
        with self.stdout.path.open("wb") as out, self.stderr.path.open("wb") as err:
            self.popen = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=out,
                                          stderr=err, start_new_session=True)
        return self.popen.pid

    def _close_input(self) -> None:
        if self.popen.stdin:
            self.popen.stdin.close()
