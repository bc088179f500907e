# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Either end of an in-band transfer, as a program under the simulator's RMPP layer.

    inband_peer.py fetch LID KEY      prints the table in hex
    inband_peer.py serve TABLE KEY    answers requests that are exactly as documented
"""

import struct
import sys

from harness import Mad, mad
from harness.umad import OUI, UmadPort
from harness.wait import TIMEOUT

CLASS, ATTRIBUTE, HEADERS = 0x30, 0x7467, 40
RMPP_ACTIVE = 1


def message(method: int, tid: int, rmpp_flags: int, data: bytes) -> bytes:
    headers = struct.pack(">2xB9xI", rmpp_flags, OUI)
    return Mad(CLASS, method, ATTRIBUTE, tid=tid, body=headers).pack()[:HEADERS] + data


def request(tid: int, key: int) -> bytes:
    return message(mad.GET, tid, 0, struct.pack(">B7xQ", 1, key)).ljust(256, b"\0")


def fetch(port: UmadPort, lid: str, key: int) -> None:
    port.send(port.register(CLASS), int(lid), request(1, key), timeout=int(TIMEOUT * 1000))
    answer = port.recv(1 << 16)
    if answer.status or Mad.unpack(answer.data).status:
        sys.exit(f"refused: {answer}")
    print(answer.data[HEADERS:].hex())


def serve(port: UmadPort, table: str, key: int) -> None:
    agent = port.register(CLASS, [mad.GET])
    print("ready", flush=True)
    while True:
        asked = port.recv()
        tid = Mad.unpack(asked.data).tid
        if asked.data == request(tid, key):
            port.send(agent, asked.lid,
                      message(mad.GET | mad.RESPONSE, tid, RMPP_ACTIVE, bytes.fromhex(table)))


if __name__ == "__main__":
    umad = UmadPort()
    {"fetch": fetch, "serve": serve}[sys.argv[1]](umad, sys.argv[2], int(sys.argv[3], 0))
    umad.close()
