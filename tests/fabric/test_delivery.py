# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Windows, the rate, and subscribers that do not answer."""

import resource
import time

import pytest

from harness import InformInfo, Subscriber, fat_tree, wait_for
from harness.errors import REPORT_FAILED
from steps import NO_RETRIES, drain, flood, switch_ports

LINK_INTEGRITY = InformInfo(number=129)


def heard(subscriber):
    """The ports whose Reports the subscriber has answered."""
    return {(report.notice.lid, report.notice.port)
            for report in subscriber.reports() if report.answered}


def wait_heard(subscriber, ports):
    wanted = {(port.lid, port.number) for port in ports}
    wait_for(lambda: heard(subscriber) >= wanted,
             lambda: f"Reports about {len(wanted - heard(subscriber))} more ports")


def trap_each(fabric, ports):
    fabric.raise_traps(port.notice() for port in ports)


def crowd(fabric, node, size):
    """One client as many silent subscribers, each at a LID of its port's LMC range."""
    subscriber = fabric.subscriber(node, LINK_INTEGRITY, silent=True)
    for offset in range(1, size):
        subscriber.subscribe(LINK_INTEGRITY, lid=subscriber.lid + offset)
    return subscriber


def test_subscriber_hears_of_each_of_2000_ports_beside_a_silent_one(make_fabric):
    fabric = make_fabric(fat_tree(leaves=32, spines=8, hosts=1, links=4))
    fabric.start_sm()
    fabric.subscriber("host1-0", LINK_INTEGRITY, silent=True)
    live = fabric.subscriber("host2-0")
    ports = switch_ports(fabric)
    assert len(ports) >= 2000
    trap_each(fabric, ports)
    wait_heard(live, ports)


def test_new_silent_subscriber_gets_one_report_and_delays_nobody(fabric):
    fabric.start_sm(options=NO_RETRIES)
    silent = fabric.subscriber("host1-0", LINK_INTEGRITY, silent=True)
    live = fabric.subscriber("host2-0")
    ports = switch_ports(fabric)
    trap_each(fabric, ports)
    wait_heard(live, ports)
    assert len(silent.wait_reports(1)) == 1


def test_subscriber_that_falls_silent_gets_a_window_of_reports(fabric):
    fabric.start_sm(options=NO_RETRIES | {"report_window": 4})
    subscriber = fabric.subscriber("host1-0")
    live = fabric.subscriber("host2-0")
    ports = switch_ports(fabric)
    trap_each(fabric, ports)
    wait_heard(subscriber, ports)
    wait_heard(live, ports)

    subscriber.silent = True
    trap_each(fabric, ports)
    live.wait_reports(2 * len(ports))
    assert len(subscriber.wait_reports(len(ports) + 4)) == len(ports) + 4


def test_total_in_flight_is_limited(fabric):
    sm = fabric.start_sm(options=NO_RETRIES | {"max_in_flight": 8}, conf={"lmc": 5})
    silent = crowd(fabric, "host1-0", 32)
    trap_each(fabric, switch_ports(fabric))
    silent.wait_reports(1)
    sm.reconfigure()
    assert len(silent.reports()) <= 8


def test_opensm_survives_more_unanswered_reports_than_its_table_holds(fabric):
    sm = fabric.start_sm(options={"report_timeout": "100ms", "report_rate": 10000},
                         conf={"lmc": 7})
    crowds = [crowd(fabric, f"host1-{index}", 128) for index in range(4)]
    live = fabric.subscriber("host2-0")
    ports = switch_ports(fabric)
    trap_each(fabric, ports)
    wait_for(lambda: sum(len(silent.reports()) for silent in crowds) > 1500, "1,500 Reports")
    wait_heard(live, ports)
    sm.reconfigure()


def test_silent_subscriber_is_backed_off_and_served_when_it_answers(fabric):
    fabric.start_sm(options={"report_timeout": "100ms"})
    subscriber = fabric.subscriber("host1-0", LINK_INTEGRITY, silent=True)
    ports = switch_ports(fabric)
    began = time.monotonic()
    trap_each(fabric, ports)
    fourth = subscriber.wait_reports(4)[3]
    assert fourth.time - began >= 3 * (0.1 + 0.25)

    subscriber.silent = False
    wait_heard(subscriber, ports)


def test_reports_that_the_kernel_gives_up_stay_out_of_the_log(make_fabric):
    fabric = make_fabric(rmpp=True)
    sm = fabric.start_sm(options={"report_timeout": "100ms"})
    subscriber = fabric.subscriber("host1-0", LINK_INTEGRITY, silent=True)
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 1)
    wait_for(lambda: len({report.packet.mad.tid for report in subscriber.reports()}) > 2,
             "two Reports to be given up")
    assert not sm.log.lines("ERR")
    subscriber.silent = False
    wait_for(lambda: sm.ask("subscribers")[0]["answered"], "an answer")


def test_a_report_goes_in_the_partition_of_its_subscription(make_fabric):
    fabric = make_fabric(rmpp=True)
    sm = fabric.start_sm()
    (sm.folder / "partitions.conf").write_text(
        "Default=0x7fff : ALL=full;\nother=0x10, indx0 : SELF=full;\n")
    sm.reconfigure()
    assert fabric.probe.pkey_table[:2] == b"\x80\x10"
    subscriber = fabric.subscriber("host1-0")
    flood(fabric, fabric.port("leaf1", 2), 1)
    assert subscriber.wait_reports(1)[0].packet.pkey == 0xFFFF


def test_reports_wait_while_no_port_can_be_opened(make_fabric):
    fabric = make_fabric(rmpp=True)
    sm = fabric.start_sm(options={"report_timeout": "100ms"})
    subscriber = fabric.subscriber("host1-0", LINK_INTEGRITY)
    limits = resource.prlimit(sm.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(sm.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    flood(fabric, fabric.port("leaf1", 2), 1)
    sm.wait_log("no Reports can be sent")
    resource.prlimit(sm.pid, resource.RLIMIT_NOFILE, limits)
    subscriber.wait_reports(1)
    assert len(sm.log.lines("no Reports can be sent")) == 1


def test_what_waits_is_merged(fabric):
    fabric.start_sm(options={"report_timeout": "100ms", "report_interval": "100ms"})
    subscriber = fabric.subscriber("host1-0", LINK_INTEGRITY, silent=True)
    live = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 5)
    wait_for(lambda: flood(fabric, port, 20) or len(live.reports(port)) >= 25, "15 reminders")

    subscriber.silent = False
    wait_heard(subscriber, [port])
    for number in (1, 2, 3, 4, 5, 6):
        drain(fabric, subscriber, port=fabric.port("spine1", number))
    assert sum(report.answered for report in subscriber.reports(port)) <= 12


@pytest.mark.expect_errors(REPORT_FAILED)
def test_vanished_subscribers_delay_nobody_and_do_not_fill_the_log(fabric):
    sm = fabric.start_sm()
    fabric.subscriber("host1-0", LINK_INTEGRITY).close()
    fabric.subscriber("host1-1", LINK_INTEGRITY).close()
    live = fabric.subscriber("host2-0")
    ports = switch_ports(fabric)
    began = time.monotonic()
    trap_each(fabric, ports * 5)
    wait_heard(live, ports)

    # OpenSM logs each Report that comes back, and a back-off lasts 250 ms or more.
    failures = len(sm.wait_log("ERR 5410", 4))
    # This cannot be exact. OpenSM tells a plugin of no answer, and takes a failed Report out of
    # its table before it passes the failure on. If it is held up for 25 ms in between, which no
    # test can prevent or see, the Report seems answered, and two more go out with no back-off.
    mistaken = 2 * 3
    assert failures <= 2 * ((time.monotonic() - began) / 0.25 + 1) + mistaken


@pytest.mark.expect_errors(REPORT_FAILED)
def test_subscriber_is_served_again_when_it_comes_back(fabric):
    fabric.start_sm()
    gone = fabric.subscriber("host1-0", LINK_INTEGRITY)
    live = fabric.subscriber("host2-0")
    gone.close()
    ports = switch_ports(fabric)
    trap_each(fabric, ports)
    wait_heard(live, ports)

    back = Subscriber(fabric.sim.sockname, "host1-0", gone.qp)
    fabric.callback(back.close)
    wait_heard(back, ports)


def test_rate_holds_for_the_whole_fabric(fabric):
    rate = 30
    fabric.start_sm(options=NO_RETRIES | {"report_rate": rate})
    subscribers = [fabric.subscriber(node) for node in ("host1-0", "host2-0")]
    ports = switch_ports(fabric)
    began = time.monotonic()
    trap_each(fabric, ports)
    for subscriber in subscribers:
        wait_heard(subscriber, ports)
    burst = rate
    assert time.monotonic() - began >= (2 * len(ports) - burst) / rate


def test_rate_is_shared_fairly_between_ports(fabric):
    fabric.start_sm(options=NO_RETRIES | {"report_rate": 20})
    subscriber = fabric.subscriber("host2-0")
    *busy, quiet = switch_ports(fabric)[:9]
    trap_each(fabric, busy * 10)
    flood(fabric, quiet, 1)
    before = len(subscriber.reports())
    report = subscriber.wait_reports(1, quiet)[0]
    assert subscriber.reports().index(report) <= before + 2 * len(busy)
