# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Runs trapguard with a terminal as its standard output."""

import fcntl
import os
import struct
import subprocess
import termios

from harness import wait_for
from harness.paths import TRAPGUARD


def on_terminal(width: int, *arguments: object) -> str:
    master, slave = os.openpty()
    output = bytearray()

    def has_ended() -> bool:
        output.extend(os.read(master, 65536))
        return output.endswith(b"END")

    try:
        fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        subprocess.run([TRAPGUARD, *map(str, arguments)], stdout=slave, check=True, timeout=60)
        os.write(slave, b"END")
        wait_for(has_ended, "all output")
    finally:
        os.close(master)
        os.close(slave)
    return output.decode().removesuffix("END").replace("\r\n", "\n")
