# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Sends traps on a schedule, and times probes meanwhile.

One thread does it all, because Python's threads would add their own delays to the latencies.
"""

import itertools
import random
import select
import struct
import time
from dataclasses import dataclass, field, replace
from typing import Callable, Iterator, Optional, Sequence

from harness import Client, InformInfo, Mad, Notice, mad
from harness.client import Packet

Lid = int
Source = tuple[Lid, int]

_BY_BOTH_LIDS = 0x30
_QP = 0x99
_TICK = 0.001
# More than about 100 packets under way deadlock the simulator. An SA answer shows that they left.
_PING_EVERY = 40
_PATIENCE = 120.0


@dataclass
class Flood:
    source: Source
    rate: float
    padded: bool = False
    start: float = 0.0


@dataclass
class Result:
    traps: int = 0
    sent: list[int] = field(default_factory=list)  # by flood
    others: int = 0  # answers and Reports, which are ours and not the traps' doing
    path_times: list[float] = field(default_factory=list)
    report_times: list[float] = field(default_factory=list)


class Load(Client):
    def __init__(self, sockname: str, node: str) -> None:
        super().__init__(sockname, node, _QP)
        self._own, self._sm = self.lid, self.sm_lid
        self._random = random.Random(1)
        self._waiting: dict[int, Callable[[Packet], None]] = {}
        self._trapped: dict[Source, float] = {}
        self._result = Result()

    def subscribe(self) -> None:
        self.ask(Mad.sa(mad.SET, mad.INFORM_INFO, InformInfo(129).pack(True, _QP)), self._sm)

    def ask(self, request: Mad, lid: Lid) -> Mad:
        answers: list[Packet] = []
        self._request(request, lid, answers.append)
        self._wait(lambda: bool(answers))
        return answers[0].mad

    def trap(self, source: Source, count: int = 1) -> None:
        for packet in itertools.islice(self._trap_packets(Flood(source, 0)), count):
            self._data.send(packet)

    def run(self, floods: Sequence[Flood], seconds: float, paths: bool = False,
            quiet: Optional[Iterator[Source]] = None,
            each_tick: Callable[[float], None] = lambda _: None) -> Result:
        """Every 7 ms it asks for a path if `paths`, and has the next `quiet` port trap once."""
        result = self._result = Result()
        packets = [self._trap_packets(flood) for flood in floods]
        sent = result.sent = [0] * len(floods)
        pings = [0, 0]  # sent, answered
        began = time.monotonic()

        def answered(_: Packet) -> None:
            pings[1] += 1

        for tick in itertools.count():
            if (now := time.monotonic() - began) >= seconds:
                break
            for index, flood in enumerate(floods):
                # An SM that falls behind gets fewer traps, and no burst afterwards.
                due = min(int((now - flood.start) * flood.rate) + 1, sent[index] + _PING_EVERY)
                for _ in range(sent[index], due if now >= flood.start else 0):
                    self._data.send(next(packets[index]))
                    sent[index] += 1
                    result.traps += 1
                    if result.traps % _PING_EVERY == 0:
                        self._wait(lambda: pings[0] == pings[1])
                        pings[0] += 1
                        self._request(Mad.sa(mad.GET, mad.CLASS_PORT_INFO), self._sm, answered)
            # A probe goes at another point between two ticks each time.
            self._idle(time.monotonic() + self._random.uniform(0, _TICK) * (tick % 7 in (0, 3)))
            if paths and tick % 7 == 0:
                self._time_path()
            if quiet and tick % 7 == 3:
                self._time_report(next(quiet))
            each_tick(now)
            self._idle(began + (int((time.monotonic() - began) / _TICK) + 1) * _TICK)
        self.ask(Mad.sa(mad.GET, mad.CLASS_PORT_INFO), self._sm)
        return result

    def _serve(self) -> None:
        """In place of the client's thread, the caller's reads the socket."""

    def _trap_packets(self, flood: Flood) -> Iterator[bytes]:
        lid, port = flood.source
        notice = Notice(129, lid, lid, port).pack()[:64]
        packet = Packet(Mad.smp(mad.TRAP, mad.NOTICE, data=notice), self._sm, lid, 0, 0).pack()
        padding = packet.index(notice) + 16
        while True:
            yield (packet[:padding] + self._random.randbytes(8) + packet[padding + 8:]
                   if flood.padded else packet)

    def _time_path(self) -> None:
        record = bytes(40) + struct.pack(">HH", self._sm, self._own)
        times, began = self._result.path_times, time.monotonic()

        def answered(answer: Packet) -> None:
            if answer.mad.status:
                raise RuntimeError(f"the SA refused a PathRecord: {answer.mad.status:#x}")
            times.append(time.monotonic() - began)

        if len(self._waiting) < 8:
            self._request(Mad.sa(mad.GET, mad.PATH_RECORD, record, _BY_BOTH_LIDS), self._sm, answered)

    def _time_report(self, source: Source) -> None:
        packet = next(self._trap_packets(Flood(source, 0)))
        self._trapped[source] = time.monotonic()
        self._data.send(packet)

    def _request(self, request: Mad, lid: Lid, done: Callable[[Packet], None]) -> None:
        tid = self.slot << 48 | next(self._tids)
        to_sa = request.mgmt_class == mad.CLASS_SA
        self._waiting[tid] = done
        self.send(Packet(replace(request, tid=tid), lid, self._own, to_sa, _QP * to_sa))

    def _wait(self, condition: Callable[[], bool]) -> None:
        while not condition():
            if not self._read(_PATIENCE):
                raise TimeoutError("the SM has stopped answering")

    def _idle(self, until: float) -> None:
        while self._read(max(until - time.monotonic(), 0)):
            pass

    def _read(self, timeout: float) -> bool:
        if not select.select([self._data], [], [], timeout)[0]:
            return False
        now = time.monotonic()
        packet = Packet.unpack(self._data.recv(512))
        self._result.others += packet.mad.mgmt_class == mad.CLASS_SA
        if packet.mad.method == mad.REPORT:
            notice = Notice.unpack(packet.mad.data)
            if began := self._trapped.pop((notice.lid, notice.port), None):
                self._result.report_times.append(now - began)
            self.send(Packet(replace(packet.mad, method=mad.REPORT | mad.RESPONSE), packet.slid,
                             packet.dlid, packet.sqp, packet.dqp))
        elif done := self._waiting.pop(packet.mad.tid, None):
            done(packet)
        return True
