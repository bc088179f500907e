# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Which traps of a run are reported, and how they are counted."""

import os
import time
from dataclasses import replace

import pytest

from harness import wait_for
from steps import (NO_REMINDERS, NO_RETRIES, POLICY_ON, drain, event, flood, padded,
                   raise_and_wait, wait_routed_around)

EXACT = NO_REMINDERS | NO_RETRIES
either_policy = pytest.mark.parametrize("policy", [False, True])


def start(fabric, options=EXACT, **conf):
    sm = fabric.start_sm(options=options, conf=conf)
    return sm, fabric.subscriber("host2-0"), fabric.port("leaf1", 5)


@either_policy
def test_ten_traps_are_each_reported_and_the_11th_is_not(fabric, policy):
    sm, subscriber, port = start(fabric, babbling_port_policy=policy)
    for count in range(1, 11):
        fabric.trap(port)
        assert len(subscriber.wait_reports(count, port)) == count
    assert not sm.log.lines(event("noisy", port))

    fabric.trap(port)
    sm.wait_log(event("noisy", port))
    drain(fabric, subscriber)
    assert len(subscriber.reports(port)) == 10


@either_policy
def test_a_flood_gives_ten_reports(fabric, policy):
    _, subscriber, port = start(fabric, babbling_port_policy=policy)
    flood(fabric, port, 200)
    subscriber.wait_reports(10, port)
    drain(fabric, subscriber)
    assert len(subscriber.reports(port)) == 10


def test_policy_off_reminds_of_each_trap_number_once_an_interval(fabric):
    interval = 0.2
    _, subscriber, port = start(fabric, NO_RETRIES | {"report_interval": "200ms"})
    began = time.monotonic()

    def reminded():
        fabric.raise_traps([port.notice(129), port.notice(131)] * 16)
        return all(len(subscriber.reports(port, number)) >= 10 for number in (129, 131))

    wait_for(reminded, "reminders of both trap numbers")
    reminders = len(subscriber.reports(port)) - 10
    assert reminders <= 2 * ((time.monotonic() - began) / interval + 1)
    assert not subscriber.reports(port, 130)


def test_policy_off_sends_one_last_reminder_for_traps_held_back(fabric):
    _, subscriber, port = start(fabric, NO_RETRIES | {"report_interval": "100ms"})
    flood(fabric, port, 11)
    subscriber.wait_reports(11, port)

    # Another port's reminders show that more intervals have passed.
    clock = fabric.port("leaf2", 5)
    wait_for(lambda: fabric.trap(clock) or len(subscriber.reports(clock)) >= 14, "four intervals")
    assert len(subscriber.reports(port)) == 11


def test_policy_on_sends_no_reminders(fabric):
    _, subscriber, port = start(fabric, NO_RETRIES | {"report_interval": "100ms"}, **POLICY_ON)
    flood(fabric, port, 11)
    for _ in range(5):
        time.sleep(0.1)  # the passing of intervals is what is tested
        flood(fabric, port, 10)
    subscriber.wait_reports(10, port)
    drain(fabric, subscriber)
    assert len(subscriber.reports(port)) == 10


@either_policy
def test_first_trap_of_each_number_is_reported_from_a_noisy_port(fabric, policy):
    _, subscriber, port = start(fabric, babbling_port_policy=policy)
    for number in (129, 130, 131):
        flood(fabric, port, 50, number)
    subscriber.wait_reports(12, port)
    drain(fabric, subscriber)
    assert [len(subscriber.reports(port, number)) for number in (129, 130, 131)] == [10, 1, 1]


def test_a_flood_hides_no_other_port(fabric):
    _, subscriber, port = start(fabric)
    others = [replace(port, number=6), fabric.port("leaf2", 5), fabric.peer(port)]
    for other in others:
        fabric.raise_traps([port.notice()] * 500 + [other.notice()] + [port.notice()] * 500)
    for other in others:
        assert len(subscriber.wait_reports(1, other)) == 1


def test_three_numbers_count_together_whatever_the_padding(fabric):
    _, subscriber, port = start(fabric)
    raise_and_wait(fabric, padded(port, 11, numbers=(129, 130, 131)))
    wait_routed_around(fabric, port)
    subscriber.wait_reports(10, port)
    drain(fabric, subscriber)
    assert len(subscriber.reports(port)) == 10


def test_ports_of_a_switch_count_apart(fabric):
    sm, subscriber, port = start(fabric)
    sibling = replace(port, number=6)
    raise_and_wait(fabric, [port.notice(), sibling.notice()] * 10)
    subscriber.wait_reports(20)
    sm.reconfigure()
    assert fabric.routed_lids(port) and fabric.routed_lids(sibling)


def test_all_lids_of_a_port_count_together_and_are_reported_as_its_base(fabric):
    sm, subscriber, _ = start(fabric, lmc=2)
    port = fabric.port("host1-1")
    assert fabric.port_info(port).lmc == 2
    fabric.raise_traps(replace(port.notice(), issuer_lid=port.lid + index % 4,
                               lid=port.lid + index // 4 % 4) for index in range(16))
    sm.wait_log(event("noisy", port))
    reports = subscriber.wait_reports(10, port)
    drain(fabric, subscriber)
    assert len(subscriber.reports(port)) == 10
    assert {report.notice.issuer_lid for report in reports} == {port.lid}


def test_five_seconds_of_silence_end_a_run_unless_it_is_noisy(fabric):
    sm, subscriber, calm = start(fabric)
    noisy = fabric.port("leaf2", 5)
    flood(fabric, calm, 10)
    flood(fabric, noisy, 11)
    subscriber.wait_reports(20)
    time.sleep(5.2)  # the silence is what is tested

    flood(fabric, noisy, 10)
    flood(fabric, calm, 10)
    subscriber.wait_reports(20, calm)
    sm.reconfigure()
    assert len(subscriber.reports(noisy)) == 10
    assert fabric.routed_lids(calm) and not fabric.routed_lids(noisy)


def test_sighup_turns_reminders_on_mid_flood(fabric):
    sm, subscriber, port = start(fabric, NO_RETRIES | {"report_interval": "100ms"}, **POLICY_ON)
    flood(fabric, port, 200)
    subscriber.wait_reports(10, port)
    sm.reconfigure(babbling_port_policy=False)
    flood(fabric, port, 200)
    subscriber.wait_reports(11, port)
    sm.reconfigure()
    assert not fabric.port_info(fabric.peer(port)).disabled


@pytest.mark.skipif(not os.environ.get("TG_SLOW"), reason="takes a minute: set TG_SLOW=1")
def test_a_minute_of_silence_takes_a_port_back_unless_it_is_disabled(fabric):
    sm, subscriber, noisy = start(fabric, **POLICY_ON)
    disabled = fabric.port("leaf1", 2)
    flood(fabric, disabled, 251)
    sm.wait_log(event("disabled", disabled))
    began = time.monotonic()
    flood(fabric, noisy, 11)
    wait_routed_around(fabric, noisy)

    sm.log.wait(event("recovered", noisy), timeout=120)
    assert time.monotonic() - began >= 60
    wait_for(lambda: fabric.routed_lids(noisy), f"routes to return to {noisy}")
    assert fabric.port_info(disabled).disabled
    flood(fabric, noisy, 10)
    subscriber.wait_reports(20, noisy)


@pytest.mark.parametrize("end", [("host0-0", 1), ("leaf0", 5)], ids=["host", "switch"])
def test_a_trap_with_slid_0_is_from_the_port_of_the_sm(fabric, end):
    sm = fabric.start_sm(end[0], conf={"m_key": "0x1122334455667788"})
    subscriber, port = fabric.subscriber("host2-0"), fabric.port(*end)
    fabric.sim.zero_slid()
    flood(fabric, port, 3)  # the represses need the port's LID and its M_Key
    assert {report.notice.issuer_lid for report in subscriber.wait_reports(3, port)} == {port.lid}
    assert sm.ask("port", port=str(port))[0]["traps"]["129"] == 3
