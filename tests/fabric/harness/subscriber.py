# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""An InformInfo subscriber that records every Report, and answers unless told to be silent."""

import time
from dataclasses import dataclass, replace
from typing import Optional

from .client import Client, Packet
from .mad import INFORM_INFO, REPORT, RESPONSE, SET, InformInfo, Mad, Notice
from .port import Port
from .wait import TIMEOUT, wait_for

LINK_TRAPS = (129, 130, 131)


@dataclass(frozen=True)
class Report:
    notice: Notice
    packet: Packet
    time: float
    answered: bool


class Subscriber(Client):
    def __init__(self, sockname: str, node: str, qp: int, silent: bool = False) -> None:
        self.silent = silent
        self.received: list[Report] = []
        super().__init__(sockname, node, qp)

    def subscribe(self, info: InformInfo = InformInfo(), lid: Optional[int] = None,
                  qp: Optional[int] = None) -> None:
        """To the SA, each `lid` of an LMC range is another subscriber, and so is each `qp`.

        Reports to a QP other than our own come back to the SM as undeliverable.
        """
        self._set(info, True, lid, qp or self.qp)

    def unsubscribe(self, info: InformInfo = InformInfo()) -> None:
        self._set(info, False, None, self.qp)

    def reports(self, port: Optional[Port] = None, number: Optional[int] = None) -> list[Report]:
        """The Reports so far about a port or any, of one trap number or of 129, 130 and 131."""
        numbers = LINK_TRAPS if number is None else (number,)
        return [report for report in list(self.received) if report.notice.number in numbers and
                (not port or (report.notice.lid, report.notice.port) == (port.lid, port.number))]

    def wait_reports(self, count: int, port: Optional[Port] = None, number: Optional[int] = None,
                     timeout: float = TIMEOUT) -> list[Report]:
        wait_for(lambda: len(self.reports(port, number)) >= count,
                 lambda: f"{count} Reports about {port or 'any port'}, "
                         f"and got {len(self.reports(port, number))}", timeout)
        return self.reports(port, number)

    def on_request(self, packet: Packet) -> Optional[Packet]:
        if packet.mad.method != REPORT:
            return None
        report = Report(Notice.unpack(packet.mad.data), packet, time.monotonic(), not self.silent)
        self.received.append(report)
        if not report.answered:
            return None
        return Packet(replace(packet.mad, method=REPORT | RESPONSE), packet.slid, packet.dlid,
                      packet.sqp, packet.dqp)

    def _set(self, info: InformInfo, subscribe: bool, lid: Optional[int], qp: int) -> None:
        request = Mad.sa(SET, INFORM_INFO, info.pack(subscribe, qp))
        if status := self.call(request, self.sm_lid, lid, qp).status:
            raise PermissionError(f"the SA refused {info} with status {status:#x}")
