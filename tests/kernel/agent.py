# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Runs in the guest, and does there what guest.py asks: a line of JSON in, and one out."""

import ctypes
import json
import os
import socket
import sys
from typing import Any, Callable, Optional

_CLONE_NEWNS = 0x20000
_ADAPTERS = "/sys/class/infiniband"
_libc = ctypes.CDLL(None, use_errno=True)


def _see_only(adapter: str) -> None:
    """As on a host of its own, so that a program needs no option to choose its port."""
    device = os.path.realpath(f"{_ADAPTERS}/{adapter}")
    if _libc.unshare(_CLONE_NEWNS) or _libc.mount(b"none", _ADAPTERS.encode(), b"tmpfs", 0, None):
        raise OSError(ctypes.get_errno(), "cannot hide the other adapters")
    os.symlink(device, f"{_ADAPTERS}/{adapter}")


def spawn(argv: list[str], env: dict[str, str], adapter: str, folder: str, stdout: str,
          stderr: str) -> int:
    if pid := os.fork():
        return pid
    try:
        for number, path in enumerate((os.devnull, stdout, stderr)):
            os.dup2(os.open(path, os.O_RDWR | os.O_APPEND), number)
        os.chdir(folder)
        _see_only(adapter)
        os.execve(argv[0], argv, env)
    except OSError as error:
        print(f"cannot run {argv[0]}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(127)


def poll(pid: int) -> Optional[int]:
    ended, status = os.waitpid(pid, os.WNOHANG)
    return os.waitstatus_to_exitcode(status) if ended else None


def converse(path: str, request: str, timeout: float) -> str:
    with socket.socket(socket.AF_UNIX) as client, client.makefile(encoding="utf-8") as reply:
        client.settimeout(timeout)
        client.connect(path)
        client.sendall(request.encode())
        return reply.read()


def read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def main() -> None:
    calls: dict[str, Callable[..., Any]] = {"spawn": spawn, "poll": poll, "kill": os.kill,
                                            "converse": converse, "read": read}
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            reply = {"result": calls[name](*arguments)}
        except OSError as error:
            reply = {"error": [error.errno, str(error)]}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
