# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Debian's kernel under qemu, with no network. It sees our files, and can write in one folder."""

import contextlib
import json
import re
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any

from bridge import Wire
from harness import Log, Process, wait_for
from harness.paths import BUILDDIR, program
from harness.wait import TIMEOUT

_IMAGE = BUILDDIR / "tests" / "kernel" / "guest"
_BOOT_TIME = 6 * TIMEOUT
_KERNEL_FAULT = re.compile(r"WARNING:|BUG:|Oops|Kernel panic")


class Guest(contextlib.ExitStack):
    def __init__(self) -> None:
        super().__init__()
        if not (_IMAGE / "vmlinuz").exists():
            raise FileNotFoundError(f"{_IMAGE} has no kernel: run make check-kernel")
        try:
            self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="trapguard-")))
            self.console = Log(self.folder / "console.log")
            self._boot()
        except BaseException:
            self.close()
            raise

    def call(self, name: str, *arguments: object) -> Any:
        """Runs a function of agent.py. An OSError there is raised here."""
        self._agent.sendall(json.dumps([name, *arguments], default=str).encode() + b"\n")
        if not (line := self._replies.readline()):
            raise AssertionError(f"the guest has gone:\n{self._last_words()}")
        reply = json.loads(line)
        if "error" in reply:
            raise OSError(*reply["error"])
        return reply["result"]

    def check_kernel(self) -> None:
        if _KERNEL_FAULT.search(self.console.text()):
            raise AssertionError(f"the guest's kernel has complained:\n{self.console.text()}")

    def _boot(self) -> None:
        agent = Path(__file__).resolve().with_name("agent.py")
        self._qemu = Process([
            program("qemu-system-x86_64"), "-accel", "tcg", "-smp", "2", "-m", "512", "-nodefaults",
            "-nic", "none", "-display", "none", "-no-reboot", "-serial", "file:console.log",
            "-kernel", str(_IMAGE / "vmlinuz"), "-initrd", str(_IMAGE / "initramfs"),
            # A busy machine can make the check of the timer fail, and the boot with it.
            "-append", "console=ttyS0 loglevel=5 panic=-1 no_timer_check mitigations=off "
                       f'SHARED="{self.folder}" PYTHON="{sys.executable}" AGENT="{agent}"',
            *_share("root", "/,readonly=on"), *_share("shared", str(self.folder)),
            "-device", "virtio-serial-pci", *_serial_port("wire"), *_serial_port("agent"),
        ], self.folder, "qemu", {})
        self.callback(self._qemu.stop, signal.SIGKILL)
        self.wire = self.enter_context(contextlib.closing(Wire(self._connect("wire"))))
        self._agent = self._connect("agent")
        self._replies = self.enter_context(self._agent.makefile("rb"))
        self._agent.settimeout(_BOOT_TIME)
        self.call("read", "/proc/version")
        self._agent.settimeout(2 * TIMEOUT)

    def _connect(self, name: str) -> socket.socket:
        port = self.enter_context(socket.socket(socket.AF_UNIX))
        wait_for(lambda: not port.connect_ex(str(self.folder / name)),
                 lambda: f"qemu's socket:\n{self._last_words()}")
        return port

    def _last_words(self) -> str:
        return self.console.tail() + self._qemu.stderr.tail()


def _share(tag: str, path: str) -> list[str]:
    return ["-virtfs", f"local,mount_tag={tag},security_model=none,multidevs=remap,path={path}"]


def _serial_port(name: str) -> list[str]:
    return ["-chardev", f"socket,id={name},path={name},server=on,wait=on",
            "-device", f"virtserialport,chardev={name},name={name}"]
