# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The in-band table, read as docs/protocols.md describes it, with nothing of the product's code."""

import io
import struct
import sys
from datetime import datetime, timezone
from typing import Any, Optional

from harness import Fabric
from harness.paths import SRCDIR

STATES = ("quiet", "active", "noisy", "held", "disabled")
PEER = (sys.executable, "-B", SRCDIR / "tests" / "compat" / "inband_peer.py")
PEER_ENV = {"PYTHONPATH": str(SRCDIR / "tests" / "fabric")}


class Row(io.BytesIO):
    def number(self) -> int:
        byte = self.read(1)[0]
        return byte & 0x7F | (self.number() << 7 if byte & 0x80 else 0)

    def text(self) -> str:
        return self.read(self.number()).decode()

    def time(self) -> Optional[str]:
        nanoseconds = self.number()
        time = datetime.fromtimestamp(nanoseconds / 1e9, timezone.utc).replace(tzinfo=None)
        return f"{time.isoformat(timespec='milliseconds')}Z" if nanoseconds else None

    def counts(self) -> dict[str, int]:
        return {trap: self.number() for trap in ("129", "130", "131")}

    def end(self) -> dict[str, Any]:
        return {"guid": f"{self.number():#018x}", "node_guid": f"{self.number():#018x}",
                "lid": self.number(), "lmc": self.number(), "port": self.number(),
                "name": self.text()}

    def port(self) -> dict[str, Any]:
        """With the keys of `trapguard ports --json`. What follows the known fields is skipped."""
        port, peer = self.end(), self.end()
        port |= {"state": STATES[self.number()], "reason": self.text() or None}
        port |= {key: (False, True)[self.number()] for key in ("chronic", "routed_around")}
        port |= {key: self.time()
                 for key in ("first", "last", "since", "muted_until", "release_at")}
        port |= {"rate": struct.unpack(">d", self.number().to_bytes(8, "big"))[0],
                 "run": self.number()}
        port |= {key: self.counts() for key in ("traps", "reported", "reports_sent")}
        peer |= {"state": STATES[self.number()], "traps": self.counts()}
        return port | {"peer": peer if int(peer["guid"], 16) else None}


def decode(table: bytes) -> dict[str, Any]:
    version, offset, count, omitted = struct.unpack_from(">BxHII", table)
    ports = []
    for _ in range(count):
        start = offset + 2
        offset = start + int.from_bytes(table[offset:start], "big")
        ports.append(Row(table[start:offset]).port())
    if offset != len(table):
        raise ValueError(f"the rows end at byte {offset} of {len(table)}")
    return {"version": version, "ports": ports, "omitted": omitted}


def fetch(fabric: Fabric, node: str, key: str) -> bytes:
    result = fabric.run(node, *PEER, fabric.probe.sm_lid, key, env=PEER_ENV)
    return bytes.fromhex(result.stdout)
