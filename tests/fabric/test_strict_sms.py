# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The strict simulator leaves no question to an SM open: without time-outs, a sweep would hang."""

import re
import signal
from dataclasses import replace

from harness import Client, Mad, mad, wait_for
from harness.client import Packet

HOUR = 3_600_000
SM_INFO = 0x20


class Asker(Client):
    """Keeps all that comes back."""

    def __init__(self, fabric):
        self.got = []
        self.sim = fabric.sim
        super().__init__(fabric.sim.sockname, "host1-0")
        fabric.callback(self.close)
        self.sim.start_capture()

    def ask(self, lid, tid):
        question = replace(Mad.smp(mad.GET, SM_INFO), tid=self.slot << 48 | tid)
        self.send(Packet(question, lid, self.lid, 0, 0))

    def times_asked(self, tid):
        return sum((one.method, one.attribute, one.tid & 0xFFFFFFFF) == (mad.GET, SM_INFO, tid)
                   for one in self.sim.captured())

    def outcomes(self, tid):
        return ["failed" if one.status else "answered" for one in self.got
                if one.mad.tid & 0xFFFFFFFF == tid]

    def wait_outcomes(self, tid):
        return wait_for(lambda: self.outcomes(tid), "an answer or a failure")

    def _dispatch(self, packet):
        self.got.append(packet)


def test_an_sm_that_is_starting_is_asked_until_it_answers(fabric):
    """OpenSM ignores SMInfo until it has found its own port, which the delay keeps from it."""
    fabric.start_sm(plugins=(), conf={"sm_priority": 9})
    port, asker = fabric.port("host2-0"), Asker(fabric)
    fabric.sim.delay(HOUR, "host2-0")
    standby = fabric.start_sm("host2-0", plugins=(), wait=False)
    wait_for(lambda: re.search(r'"host2-0".* SM$', fabric.sim.console("Attached"), re.M),
             "its port to say that it has an SM")
    asker.ask(port.lid, 1)
    wait_for(lambda: asker.times_asked(1) > 1, "the question to be repeated")
    assert not asker.outcomes(1)
    fabric.sim.delay(0, "host2-0")
    assert asker.wait_outcomes(1) == ["answered"]
    standby.wait_standby()


def test_a_slow_sm_is_heard_once(fabric):
    sm = fabric.start_sm(plugins=(), conf={"single_thread": True})
    asker, lid = Asker(fabric), fabric.probe.sm_lid
    sm.freeze()
    asker.ask(lid, 1)
    wait_for(lambda: asker.times_asked(1) > 1, "the question to be repeated")
    sm.send_signal(signal.SIGCONT)
    asker.wait_outcomes(1)
    asker.ask(lid, 2)
    assert (asker.wait_outcomes(2), asker.outcomes(1)) == (["answered"], ["answered"])


def test_a_question_fails_when_its_sm_dies(fabric):
    sm = fabric.start_sm(plugins=())
    asker = Asker(fabric)
    sm.freeze()
    asker.ask(fabric.probe.sm_lid, 1)
    wait_for(lambda: asker.times_asked(1), "the question to arrive")
    sm.kill()
    assert asker.wait_outcomes(1) == ["failed"]
