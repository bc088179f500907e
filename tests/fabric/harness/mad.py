# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The MADs and attributes that the tests use, written from the specification.

Nothing here is shared with the code under test, so that a wrong offset there shows.
"""

import struct
from dataclasses import dataclass

CLASS_SMP, CLASS_SA, CLASS_DIRECTED = 0x01, 0x03, 0x81
GET, SET, TRAP, REPORT, TRAP_REPRESS, RESPONSE = 0x01, 0x02, 0x05, 0x06, 0x07, 0x80
CLASS_PORT_INFO, NOTICE, INFORM_INFO = 0x01, 0x02, 0x03
NODE_INFO = 0x11
NODE_RECORD, SWITCH_INFO, PORT_INFO, LINEAR_FORWARDING_TABLE = 0x11, 0x12, 0x15, 0x19
MULTICAST_FORWARDING_TABLE, PATH_RECORD, MEMBER_RECORD = 0x1B, 0x35, 0x38
ANY = 0xFFFF
DEFAULT_PKEY, FULL_MEMBER = 0xFFFF, 0x8000
DOWN, INIT, ARMED, ACTIVE = 1, 2, 3, 4
POLLING, DISABLED, LINK_UP = 2, 3, 5

_HEADER = struct.Struct(">BBBBHBBQHxxI")


@dataclass(frozen=True)
class Mad:
    mgmt_class: int
    method: int
    attribute: int
    modifier: int = 0
    tid: int = 0
    status: int = 0
    body: bytes = b""
    hops: int = 0
    hop_pointer: int = 0
    version: int = 0  # of the class; 0 is its usual one

    @classmethod
    def smp(cls, method: int, attribute: int, modifier: int = 0, data: bytes = b"",
            m_key: int = 0) -> "Mad":
        return cls(CLASS_SMP, method, attribute, modifier, body=struct.pack(">Q32x", m_key) + data)

    @classmethod
    def directed(cls, route: bytes, attribute: int, modifier: int = 0, m_key: int = 0) -> "Mad":
        """A Get. `route` has the port out of each node on the way."""
        body = struct.pack(">QHH28x64xx63s", m_key, ANY, ANY, route)
        return cls(CLASS_DIRECTED, GET, attribute, modifier, body=body, hops=len(route))

    @classmethod
    def sa(cls, method: int, attribute: int, data: bytes = b"", mask: int = 0) -> "Mad":
        return cls(CLASS_SA, method, attribute, body=bytes(24) + struct.pack(">Q", mask) + data)

    @classmethod
    def unpack(cls, raw: bytes) -> "Mad":
        (_, mgmt_class, version, method, status, hop_pointer, hops, tid, attribute,
         modifier) = _HEADER.unpack_from(raw)
        return cls(mgmt_class, method, attribute, modifier, tid, status, raw[_HEADER.size:], hops,
                   hop_pointer, version)

    def pack(self) -> bytes:
        version = self.version or (2 if self.mgmt_class == CLASS_SA else 1)
        header = _HEADER.pack(1, self.mgmt_class, version, self.method, self.status,
                              self.hop_pointer, self.hops, self.tid, self.attribute, self.modifier)
        return (header + self.body).ljust(256, b"\0")

    @property
    def data(self) -> bytes:
        return self.body[32:] if self.mgmt_class == CLASS_SA else self.body[40:104]

    @property
    def route(self) -> bytes:
        return self.body[105:105 + self.hops]

    @property
    def m_key(self) -> int:
        return int.from_bytes(self.body[:8], "big")


@dataclass(frozen=True)
class Notice:
    """A Notice whose details are laid out as for traps 129, 130 and 131."""

    number: int
    issuer_lid: int
    lid: int
    port: int
    padding: bytes = bytes(51)  # two bytes before the LID, and the rest after the port
    type: int = 1  # urgent
    producer: int = 2  # switch
    generic: bool = True
    issuer_gid: bytes = bytes(16)

    _FORMAT = struct.Struct(">IHHxx2sHB49s16s")

    @classmethod
    def unpack(cls, raw: bytes) -> "Notice":
        head, number, issuer, before, lid, port, after, gid = cls._FORMAT.unpack_from(raw)
        return cls(number, issuer, lid, port, before + after, head >> 24 & 0x7F, head & 0xFFFFFF,
                   bool(head >> 31), gid)

    def pack(self) -> bytes:
        head = self.generic << 31 | self.type << 24 | self.producer
        return self._FORMAT.pack(head, self.number, self.issuer_lid, self.padding[:2], self.lid,
                                 self.port, self.padding[2:], self.issuer_gid)


@dataclass(frozen=True)
class InformInfo:
    """A subscription. The defaults match every generic trap."""

    number: int = ANY
    lid_begin: int = ANY
    lid_end: int = 0
    gid: bytes = bytes(16)
    type: int = ANY
    producer: int = 0xFFFFFF
    generic: bool = True

    def pack(self, subscribe: bool, qp: int) -> bytes:
        response_time = 18
        return struct.pack(">16sHHxx??HHII", self.gid, self.lid_begin, self.lid_end, self.generic,
                           subscribe, self.type, self.number, qp << 8 | response_time,
                           self.producer)


@dataclass(frozen=True)
class PortInfo:
    m_key: int
    lid: int
    sm_lid: int
    state: int
    physical_state: int
    lmc: int

    @classmethod
    def unpack(cls, raw: bytes) -> "PortInfo":
        m_key, lid, sm_lid = struct.unpack_from(">Q8xHH", raw)
        return cls(m_key, lid, sm_lid, raw[32] & 0xF, raw[33] >> 4, raw[34] & 7)

    @property
    def disabled(self) -> bool:
        return self.physical_state == DISABLED


@dataclass(frozen=True)
class Node:
    """A NodeRecord."""

    name: str
    lid: int
    guid: int
    port_guid: int
    ports: int
    type: int

    @classmethod
    def unpack(cls, raw: bytes) -> "Node":
        lid, kind, ports, guid, port_guid, name = struct.unpack_from(">H4xBB8xQQ12x64s", raw)
        return cls(name.rstrip(b"\0").decode(errors="replace"), lid, guid, port_guid, ports, kind)

    @property
    def gid(self) -> bytes:
        return struct.pack(">QQ", 0xFE80 << 48, self.port_guid)
