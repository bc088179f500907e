# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Usage: inband_peer.py LID KEY

Fetches the in-band table under the simulator's RMPP layer, and prints it in hex.
"""

import struct
import sys

from harness import Mad, mad
from harness.umad import OUI, UmadPort
from harness.wait import TIMEOUT

CLASS, ATTRIBUTE, HEADERS = 0x30, 0x7467, 40


def request(key: int) -> bytes:
    headers = Mad(CLASS, mad.GET, ATTRIBUTE, tid=1, body=struct.pack(">12xI", OUI)).pack()[:HEADERS]
    return (headers + struct.pack(">B7xQ", 1, key)).ljust(256, b"\0")


def fetch(port: UmadPort, lid: str, key: int) -> None:
    port.send(port.register(CLASS), int(lid), request(key), timeout=int(TIMEOUT * 1000))
    answer = port.recv(1 << 16)
    if answer.status or Mad.unpack(answer.data).status:
        sys.exit(f"refused: {answer}")
    print(answer.data[HEADERS:].hex())


if __name__ == "__main__":
    umad = UmadPort()
    fetch(umad, sys.argv[1], int(sys.argv[2], 0))
    umad.close()
