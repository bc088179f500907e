# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Joins each virtual adapter of the guest to a node of the simulator, as its cable and firmware."""

import contextlib
import itertools
import socket
import struct
import threading
from dataclasses import replace
from typing import NamedTuple, Optional

from harness import Client, Mad
from harness.client import Packet
from harness.mad import (ANY, CLASS_DIRECTED, CLASS_SMP, FULL_MEMBER, NODE_INFO, RESPONSE,
                         TRAP_REPRESS)
from harness.wait import TIMEOUT

# As in module/vib.h.
_ADD, _REMOVE, _PORT, _PACKET, _SMP, _IS_SM = range(6)
_RECORD = struct.Struct("<BBHIII256s")

# ibsim gives requests for QP0 and QP1 only to an SM, so on its side they go by this number.
_QP = 0xFFFFF0
_SLOT_BITS = 0xFFFF << 48  # where ibsim marks a request's TID
_POLL_SECONDS = 0.02


class Record(NamedTuple):
    type: int
    adapter: int = 0
    pkey_index: int = 0
    remote_lid: int = 0
    remote_qp: int = 0
    serial: int = 0
    data: bytes = b""


class Wire:
    """Our end of the guest's /dev/vib."""

    def __init__(self, port: socket.socket) -> None:
        self.adapters: dict[int, Adapter] = {}
        self._port = port
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def send(self, record: Record) -> None:
        with self._lock:
            self._port.sendall(_RECORD.pack(*record))

    def close(self) -> None:
        self._port.shutdown(socket.SHUT_RDWR)
        self._thread.join()

    def _serve(self) -> None:
        with self._port.makefile("rb") as stream, contextlib.suppress(ConnectionResetError):
            while len(raw := stream.read(_RECORD.size)) == _RECORD.size:
                record = Record(*_RECORD.unpack(raw))
                self.adapters[record.adapter].take(record)


class Adapter(Client):
    """A client of the simulator that shows in the guest as the device `name`."""

    def __init__(self, wire: Wire, sockname: str, node: str) -> None:
        self._wire = wire
        self._number = next(number for number in itertools.count() if number not in wire.adapters)
        self.name = f"vib{self._number}"
        self._done = threading.Semaphore(0)
        self._leaving = threading.Event()
        self._lock = threading.RLock()  # of what the guest is told, and of the next two
        self._present = False
        self._port = b""
        super().__init__(sockname, node, _QP)
        self._guids = self.call(Mad.directed(b"", NODE_INFO), ANY, ANY).data[12:28]
        wire.adapters[self._number] = self
        with self._lock:
            self._port = self._read_port()
            self._order(Record(_ADD, data=self._port))
            self._present = True
        self._poller = threading.Thread(target=self._follow_port, daemon=True)
        self._poller.start()

    def close(self) -> None:
        self._leaving.set()
        self._poller.join()
        with self._lock:
            self._present = False
        self._order(Record(_REMOVE))
        del self._wire.adapters[self._number]
        super().close()

    def refresh(self) -> None:
        """Tells the guest what an SM has changed, which the simulator does not announce."""
        with self._lock:
            if (port := self._read_port()) != self._port:
                self._port = port
                self._tell(Record(_PORT, data=port))

    def take(self, record: Record) -> None:
        if record.type in (_ADD, _REMOVE):
            self._done.release()
        elif record.type == _PACKET:
            self._transmit(record)
        else:
            answer = self._run_command(record)
            self.refresh()
            self._tell(record._replace(data=answer))

    def _run_command(self, command: Record) -> bytes:
        if command.type == _IS_SM:
            self.set_is_sm(bool(command.data[0]))
            return b""
        request = Mad.unpack(command.data)
        answer = self.call(replace(request, hop_pointer=0), ANY, ANY)
        return replace(answer, tid=request.tid, hop_pointer=request.hop_pointer).pack()

    def _transmit(self, record: Record) -> None:
        mad, dlid = Mad.unpack(record.data), record.remote_lid
        dqp = record.remote_qp if record.remote_qp > 1 else _QP
        if mad.mgmt_class == CLASS_DIRECTED:
            self.send(Packet(replace(mad, hop_pointer=0), ANY, ANY, dqp, 0))
        elif mad.mgmt_class == CLASS_SMP:
            self.send(Packet(mad, dlid, 0, dqp, 0))
        elif pkey := self._pkeys()[record.pkey_index]:
            self.send(Packet(mad, dlid, 0, dqp, _QP, pkey=pkey))

    def _dispatch(self, packet: Packet) -> None:
        """What the simulator returns as undeliverable is lost, as on a fabric."""
        if packet.mad.tid in self._pending:
            super()._dispatch(packet)
        elif not packet.status:
            self._deliver(packet)

    def _deliver(self, packet: Packet) -> None:
        mad = packet.mad
        response = bool(mad.method & RESPONSE) or mad.method == TRAP_REPRESS
        if response:
            mad = replace(mad, tid=mad.tid & ~_SLOT_BITS)
        if mad.mgmt_class == CLASS_DIRECTED:
            mad = replace(mad, hop_pointer=1 if response else mad.hops)
        record = Record(_PACKET, remote_lid=packet.slid, data=mad.pack())
        # The simulator's own agents answer with the request's P_Key, and are full members.
        pkey = packet.pkey | FULL_MEMBER * response
        if mad.mgmt_class in (CLASS_SMP, CLASS_DIRECTED):
            self._tell(record)
        elif (index := self._index_for(pkey)) is not None:
            self._tell(record._replace(pkey_index=index,
                                       remote_qp=1 if packet.sqp == _QP else packet.sqp))

    def _index_for(self, pkey: int) -> Optional[int]:
        """Both must be in the partition, and one of them a full member."""
        return next((index for index, own in enumerate(self._pkeys())
                     if own | FULL_MEMBER == pkey | FULL_MEMBER and (own | pkey) & FULL_MEMBER),
                    None)

    def _pkeys(self) -> tuple[int, ...]:
        with self._lock:
            return struct.unpack_from(">32H", self._port, 64) if self._port else ()

    def _read_port(self) -> bytes:
        return self.port_info + self.pkey_table + self._guids

    def _follow_port(self) -> None:
        while not self._leaving.wait(_POLL_SECONDS):
            self.refresh()

    def _tell(self, record: Record) -> None:
        with self._lock:
            if self._present:
                self._wire.send(record._replace(adapter=self._number))

    def _order(self, record: Record) -> None:
        self._wire.send(record._replace(adapter=self._number))
        if not self._done.acquire(timeout=TIMEOUT):
            raise TimeoutError(f"the guest does not add or remove {self.name}")
