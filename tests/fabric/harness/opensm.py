# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""An unmodified opensm, with its configuration, cache and log in a scratch folder."""

import ctypes
import os
import signal
from pathlib import Path
from typing import Iterable, Mapping, Optional, Sequence

from . import errors
from .paths import PLUGIN_DIRS, program
from .process import Log
from .server import Server
from .wait import wait_for

_PR_SET_CHILD_SUBREAPER = 36

# No periodic sweeps, so that every sweep that a test sees has a cause.
_BASE_CONF = {"force_log_flush": "TRUE", "sweep_interval": "0", "sminfo_polling_timeout": "500",
              "polling_retry_number": "4"}


def plugin_options(options: Mapping[str, object]) -> str:
    return " ".join(f"trapguard.{key}={value}" for key, value in options.items()) or "(null)"


class OpenSM(Server):
    def __init__(self, folder: Path, conf: Mapping[str, object], env: Mapping[str, str],
                 arguments: Sequence[str] = (), daemon: bool = False) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.env, self.arguments, self.daemon = env, arguments, daemon
        self.expected_errors: list[str] = []
        self.log = Log(folder / "opensm.log")
        self.conf_path = folder / "opensm.conf"
        self.conf: dict[str, object] = {
            **_BASE_CONF, "dump_files_dir": folder,
            "partition_config_file": folder / "partitions.conf", **conf}
        self.run_dir = Path(env.get("TRAPGUARD_RUN_DIR") or folder / "run")
        self.socket = self.run_dir / "opensm.sock"  # unless a test moves it
        self.stopped = False
        self._log_at_exit: Optional[int] = None
        self._daemon = False
        self._daemon_status: Optional[int] = None
        self._write_conf()

        self._pidfile = Log(folder / "opensm.pid")
        argv = [program("opensm"), "-F", str(self.conf_path), "-f", str(self.log.path), *arguments]
        if daemon:
            argv += ["-B", "--pidfile", str(self._pidfile.path)]
            # The daemon becomes our child, so that its exit status can be read.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        libraries = [*map(str, PLUGIN_DIRS), os.environ.get("LD_LIBRARY_PATH", "")]
        super().__init__(argv, folder, "opensm", {
            "OSM_CACHE_DIR": str(folder), "OSM_TMP_DIR": str(folder),
            "TRAPGUARD_RUN_DIR": str(self.run_dir),
            "LD_LIBRARY_PATH": ":".join(filter(None, libraries)), **env})
        if daemon:
            self.pid = int(wait_for(self._pidfile.text, "opensm's pid file"))
            self.popen.wait()
            self._daemon = True

    def poll(self) -> Optional[int]:
        if not self._daemon:
            return super().poll()
        if self._daemon_status is None:
            try:
                pid, status = os.waitpid(self.pid, os.WNOHANG)
            except ChildProcessError:
                return None  # the process between it and us has yet to exit
            if pid:
                self._daemon_status = os.waitstatus_to_exitcode(status)
        return self._daemon_status

    def send_signal(self, number: int) -> None:
        self._note_signal(number)
        super().send_signal(number)

    def ignore_later_errors(self) -> None:
        if self._log_at_exit is None:
            self._log_at_exit = self.log.size()

    def wait_log(self, pattern: str, count: int = 1, since: int = 0) -> list[str]:
        """As log.wait(), but gives up at once if opensm dies."""
        wait_for(lambda: len(self.log.lines(pattern, since)) >= count or self.poll() is not None,
                 lambda: f"{count} of {pattern!r} in opensm.log:\n{self.log.tail()}")
        self.check_alive()
        return self.log.lines(pattern, since)

    def wait_master(self) -> None:
        self.wait_log("SUBNET UP")

    def wait_standby(self) -> None:
        self.wait_log("Entering STANDBY state")

    def set_options(self, **options: object) -> None:
        """Replaces trapguard's options in opensm.conf, and tells nobody."""
        self.conf["event_plugin_options"] = plugin_options(options)
        self._write_conf()

    def send_conf(self, **conf: object) -> None:
        """Changes these lines of opensm.conf, and sends SIGHUP."""
        self.conf.update(conf)
        self._write_conf()
        self.send_signal(signal.SIGHUP)

    def reconfigure(self, **conf: object) -> None:
        """As send_conf(), and waits for the heavy sweep that rereads the file."""
        start = self.log.size()
        self.send_conf(**conf)
        self.wait_log("SUBNET UP", since=start)

    def check_alive(self) -> None:
        if self.poll() is not None:
            raise AssertionError(f"opensm died with status {self.poll()}:\n{self._last_words()}")

    def close(self) -> None:
        """Stops opensm, and fails unless it was alive and exits cleanly."""
        if self.stopped:
            return
        self.stopped = True
        self.check_alive()
        if status := self.stop():
            raise AssertionError(f"opensm exited with status {status}:\n{self._last_words()}")

    def kill(self) -> None:
        self.stopped = True
        self.stop(signal.SIGKILL)

    def set_logs_aside(self, suffix: str) -> None:
        """Makes room for another run in the same folder."""
        for log in self.log, self.stdout, self.stderr:
            log.path = log.path.rename(f"{log.path}.{suffix}")
        self._pidfile.path.unlink(missing_ok=True)

    def expect_errors(self, *patterns: str) -> None:
        """Allows the ERR lines of opensm.log in which one of the regular expressions is found."""
        self.expected_errors += patterns

    def check_errors(self, expected: Iterable[str], losses: errors.Losses) -> None:
        """Up to the end of the test or the signal to exit, which fail whatever is under way."""
        log = self.log.path.read_bytes()[:self._log_at_exit] if self.log.size() else b""
        if lines := errors.unexpected(log.decode(errors="replace"),
                                      [*expected, *self.expected_errors], losses):
            raise AssertionError(f"{len(lines)} unexpected errors in opensm.log:\n" +
                                 "\n".join(lines[:20]))

    def _note_signal(self, number: int) -> None:
        if number in (signal.SIGTERM, signal.SIGINT):
            self.ignore_later_errors()

    def _last_words(self) -> str:
        return self.log.tail() + self.stderr.tail()

    def _write_conf(self) -> None:
        words = {key: str(value).upper() if isinstance(value, bool) else value
                 for key, value in self.conf.items()}
        scratch = self.conf_path.with_suffix(".new")
        scratch.write_text("".join(f"{key} {value}\n" for key, value in words.items()))
        scratch.replace(self.conf_path)
