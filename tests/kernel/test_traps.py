# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Traps, their represses and their Reports, through Linux's MAD layer."""

import json
import signal

from harness import InformInfo, wait_for
from steps import NO_REMINDERS, flood, repeat_trap


def test_opensm_runs_with_no_preload(fabric):
    sm = fabric.start_sm()
    maps = fabric.guest.call("read", f"/proc/{sm.pid}/maps")
    assert "libtrapguard.so" in maps and "umad2sim" not in maps and "ibsim-rmpp" not in maps
    assert "master" in sm.cli("status").stdout


def test_traps_reach_a_listener_as_reports(fabric):
    sm = fabric.start_sm()
    listener = fabric.spawn("host2-0", "trapguard", "listen", "--json")
    listener.stderr.wait("subscribed at the SM with LID")
    port = fabric.port("leaf1", 5)
    for number in 129, 130, 131:
        flood(fabric, port, 1, number)
    reports = map(json.loads, listener.stdout.wait("", 3))
    assert sorted((each["trap"], each["name"], each["port"]) for each in reports) == [
        (number, "leaf1", 5) for number in (129, 130, 131)]
    wait_for(lambda: sm.ask("subscribers")[0]["answered"] == 3, lambda: str(sm.ask("subscribers")))
    assert listener.stop(signal.SIGINT) == 0
    assert not sm.ask("subscribers")


def test_a_flood_that_repeats_its_tid_stays_out_of_the_log(fabric):
    sm = fabric.start_sm(options=NO_REMINDERS)
    port = fabric.port("leaf1", 2)
    repeat_trap(fabric, sm, port, 2000)
    assert not sm.log.lines("ERR 5430")
    assert fabric.sim.repress_count(port.lid)


def test_every_trap_with_a_tid_of_its_own_is_repressed(fabric):
    fabric.start_sm(options=NO_REMINDERS, conf={"m_key": "0x1234"})
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 1000)
    assert not fabric.sim.port_state(port).key_violations


def test_a_port_that_resends_its_trap_is_repressed(fabric):
    sm = fabric.start_sm(options=NO_REMINDERS)
    port = fabric.port("leaf1", 2)
    fabric.sim.resend_traps(100)
    repeat_trap(fabric, sm, port, 200)
    wait_for(lambda: not fabric.sim.port_state(port).unrepressed, "the port to be repressed")


def test_a_silent_subscriber_delays_nobody_and_stays_out_of_the_log(fabric):
    sm = fabric.start_sm(options={"report_timeout": "300ms"})
    silent = fabric.subscriber("host1-0", InformInfo(number=129), silent=True)
    live = fabric.subscriber("host2-0", InformInfo(number=129))
    ports = [fabric.port("leaf1", number) for number in range(1, 5)]
    for port in ports:
        flood(fabric, port, 1)
        live.wait_reports(1, port)

    def tids():
        return [report.packet.mad.tid for report in silent.reports()]

    wait_for(lambda: len(set(tids())) > 4, "four Reports to be given up")
    assert tids().count(tids()[0]) == 4  # the kernel has resent it transaction_retries times
    assert not sm.log.lines("ERR")

    silent.silent = False
    for port in ports:
        wait_for(lambda: any(report.answered for report in silent.reports(port)), f"{port}")
