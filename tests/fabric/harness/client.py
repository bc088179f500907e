# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A client of ibsim's own socket protocol.

Unlike a libibumad program it may use any source LID, and own a QP above 1.
"""

import collections
import itertools
import queue
import select
import socket
import struct
import threading
from dataclasses import dataclass, replace
from typing import Optional

from .mad import CLASS_SA, DEFAULT_PKEY, RESPONSE, Mad
from .wait import TIMEOUT

_CONTROL = struct.Struct("=IIII64s")
# LIDs are big-endian 16-bit values kept in native 32-bit fields.
_LIDS = struct.Struct("=II")
# ibsim passes its padding on, so the P_Key and its complement travel there.
_REST = struct.Struct(">IIIHHQ256s")
_MAGIC = 0xDEADBEEF
_ERROR, _CONNECT, _DISCONNECT, _GET_PORT = 0, 1, 2, 3
_GET_PORT_INFO, _SET_IS_SM, _GET_PKEYS = 8, 9, 10

# ibsim wants a process id, only to name a socket. These are above any real one.
_ids = itertools.count(1 << 23)


@dataclass(frozen=True)
class Packet:
    mad: Mad
    dlid: int
    slid: int
    dqp: int
    sqp: int
    status: int = 0  # not 0: our own packet, returned as undeliverable
    pkey: int = DEFAULT_PKEY

    @classmethod
    def unpack(cls, raw: bytes) -> "Packet":
        dlid, slid = (socket.ntohs(lid & 0xFFFF) for lid in _LIDS.unpack_from(raw))
        dqp, sqp, status, pkey, complement, _, mad = _REST.unpack_from(raw, _LIDS.size)
        return cls(Mad.unpack(mad), dlid, slid, dqp, sqp, status,
                   pkey if pkey ^ complement == 0xFFFF else DEFAULT_PKEY)

    def pack(self) -> bytes:
        return (_LIDS.pack(socket.htons(self.dlid), socket.htons(self.slid)) +
                _REST.pack(self.dqp, self.sqp, 0, self.pkey, self.pkey ^ 0xFFFF, 256,
                           self.mad.pack()))


class Client:
    """A thread always drains the socket, because ibsim spins while a client's is full."""

    def __init__(self, sockname: str, node: str, qp: int = 0) -> None:
        self.qp = qp
        self._tids = itertools.count(1)
        self._pending: dict[int, queue.SimpleQueue[Packet]] = {}
        self._replies: collections.deque[bytes] = collections.deque()
        self._closed = False
        self._asking = threading.Lock()

        self.id = name = next(_ids)
        self._control = _bound(f"{sockname}:ctl{name}")
        self._control.connect(_address(f"{sockname}:ctl"))
        self._data = _bound(f"{sockname}:in{name}")
        self.slot = 0
        info = self._ask(_CONNECT, struct.pack("=III32s", name, qp, 0, node.encode()))
        self.slot = struct.unpack_from("=I", info)[0]
        self._data.connect(_address(f"{sockname}:out{self.slot}"))
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def lid(self) -> int:
        return int(struct.unpack_from("=H", self._ask(_GET_PORT))[0])

    @property
    def sm_lid(self) -> int:
        return int(struct.unpack_from(">H", self.port_info, 18)[0])

    @property
    def port_info(self) -> bytes:
        return self._ask(_GET_PORT_INFO)

    @property
    def pkey_table(self) -> bytes:
        """Its first block."""
        return self._ask(_GET_PKEYS)

    def set_is_sm(self, is_sm: bool) -> None:
        self._ask(_SET_IS_SM, struct.pack("=I", is_sm))

    def send(self, packet: Packet) -> None:
        self.send_packed(packet.pack())

    def send_packed(self, packet: bytes) -> None:
        self._data.send(packet)

    def call(self, mad: Mad, dlid: int, slid: Optional[int] = None, qp: Optional[int] = None,
             timeout: float = TIMEOUT) -> Mad:
        """Sends a request and returns its response, whatever the status in it."""
        # ibsim routes a response by the slot in the top of its TID.
        tid = self.slot << 48 | next(self._tids)
        dqp = int(mad.mgmt_class == CLASS_SA)
        sqp = (qp or self.qp or 1) if dqp else 0
        answer = self._pending[tid] = queue.SimpleQueue()
        try:
            self.send(Packet(replace(mad, tid=tid), dlid, slid or self.lid, dqp, sqp))
            packet = answer.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError(f"LID {dlid} is silent on attribute {mad.attribute:#x}") from None
        finally:
            del self._pending[tid]
        if packet.status:
            raise ConnectionError(f"attribute {mad.attribute:#x} did not reach LID {dlid}")
        return packet.mad

    def close(self) -> None:
        """Leaves without a word to the SA."""
        if self._closed:
            return
        try:
            self._ask(_DISCONNECT)
        except OSError:
            pass  # the simulator has gone first
        self._closed = True
        self._data.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._data.close()
        self._control.close()

    def on_request(self, packet: Packet) -> Optional[Packet]:
        """Runs in the client's thread for each unsolicited MAD, and returns the reply if any."""
        return None

    def _ask(self, kind: int, data: bytes = b"") -> bytes:
        with self._asking:
            self._control.send(_CONTROL.pack(_MAGIC, self.slot, kind, len(data), data))
            _, _, result, _, answer = _CONTROL.unpack(self._control.recv(_CONTROL.size))
        if result == _ERROR:
            raise ConnectionError("ibsim refused: an unknown node, or too many clients")
        return bytes(answer)

    def _serve(self) -> None:
        poller = select.poll()
        while True:
            poller.register(self._data, select.POLLIN | (select.POLLOUT if self._replies else 0))
            events = poller.poll()[0][1]
            if self._closed:
                return
            try:
                if events & select.POLLIN and (raw := self._data.recv(512)):
                    self._dispatch(Packet.unpack(raw))
                if events & select.POLLOUT:
                    self._data.send(self._replies.popleft())
            except (BrokenPipeError, ConnectionError):
                return

    def _dispatch(self, packet: Packet) -> None:
        if packet.status or packet.mad.method & RESPONSE:
            if answer := self._pending.get(packet.mad.tid):
                answer.put(packet)
        elif reply := self.on_request(packet):
            self._replies.append(reply.pack())


def _address(name: str) -> str:
    return f"\0{name}\0"  # ibsim counts the final NUL as part of an abstract name


def _bound(name: str) -> socket.socket:
    sock = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    sock.settimeout(TIMEOUT)
    sock.bind(_address(name))
    return sock
