# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""libibumad by ctypes, for a Python program that runs with the simulator's libraries preloaded."""

import ctypes
import struct
from dataclasses import dataclass
from typing import Iterable

from .wait import TIMEOUT

USER_RMPP = 1
OUI = 0x001405

# Looked up in the whole process, so that the preloaded functions come first.
lib = ctypes.CDLL(None, use_errno=True)
_HEADER = struct.Struct("=5I4s4x2s26xH6x")
_REGISTRATION = struct.Struct("=BB2xIQQIB3x")


@dataclass(frozen=True)
class Received:
    agent: int
    status: int
    lid: int
    data: bytes
    pkey_index: int


class UmadPort:
    """Failures raise OSError."""

    def __init__(self) -> None:
        self.fd = _checked(lib.umad_open_port(None, 0))

    def register(self, mgmt_class: int, methods: Iterable[int] = (), rmpp: int = 1, flags: int = 0,
                 version: int = 1) -> int:
        """`methods` are the requests that the agent serves, all below 64."""
        attr = ctypes.create_string_buffer(_REGISTRATION.pack(
            mgmt_class, version, flags, sum(1 << method for method in methods), 0, OUI, rmpp))
        agent = ctypes.c_uint32()
        if error := lib.umad_register2(self.fd, attr, ctypes.byref(agent)):
            raise OSError(error, "umad_register2")
        return agent.value

    def send(self, agent: int, lid: int, data: bytes, timeout: int = 0, retries: int = 0,
             pkey_index: int = 0) -> None:
        header = _HEADER.pack(0, 0, 0, 0, 0, (1).to_bytes(4, "big"), lid.to_bytes(2, "big"),
                              pkey_index)
        _checked(lib.umad_send(self.fd, agent, ctypes.create_string_buffer(header + data),
                               len(data), timeout, retries))

    def try_recv(self, room: int, timeout: int) -> tuple[int, int, bytes]:
        """What umad_recv() returns, the length that it sets, and the whole buffer."""
        buffer = ctypes.create_string_buffer(_HEADER.size + room)
        length = ctypes.c_int(room)
        result = lib.umad_recv(self.fd, buffer, ctypes.byref(length), timeout)
        return result, length.value, buffer.raw

    def recv(self, room: int = 256) -> Received:
        result, length, raw = self.try_recv(room, int(TIMEOUT * 1000))
        _, status, _, _, _, _, lid, pkey_index = _HEADER.unpack_from(raw)
        return Received(_checked(result), status, int.from_bytes(lid, "big"),
                        raw[_HEADER.size:][:length], pkey_index)

    def close(self) -> None:
        _checked(lib.umad_close_port(self.fd))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"libibumad returned {result}")
    return result
