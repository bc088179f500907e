# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What a Report holds, and who gets it."""

from dataclasses import replace

import pytest

from harness import InformInfo, mad
from steps import NO_RETRIES, drain, padded


@pytest.fixture
def sm(fabric):
    return fabric.start_sm(options=NO_RETRIES)


@pytest.mark.parametrize("end", [("leaf1", 5), ("host1-1", 1)], ids=["switch", "host"])
def test_report_is_the_notice_with_issuer_gid_and_without_padding(fabric, sm, end):
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port(*end)
    fabric.raise_traps(padded(port, 3, numbers=(129, 130, 131)))
    reports = sorted(subscriber.wait_reports(3), key=lambda report: report.notice.number)

    assert [report.notice for report in reports] == [
        replace(port.notice(number), issuer_gid=port.node.gid) for number in (129, 130, 131)]
    assert len({report.packet.mad.tid for report in reports}) == 3
    for packet in (report.packet for report in reports):
        assert (packet.mad.mgmt_class, packet.mad.attribute, packet.mad.status) == (
            mad.CLASS_SA, mad.NOTICE, 0)
        assert (packet.dlid, packet.dqp) == (subscriber.lid, subscriber.qp)
        assert packet.mad.data[80:] == bytes(120)


# For trap 129 of "leaf1": the subscription, given that switch and another, and whether it matches.
RULES = {
    "number": (lambda own, other: InformInfo(number=129), True),
    "other-number": (lambda own, other: InformInfo(number=130), False),
    "type": (lambda own, other: InformInfo(type=1), True),
    "other-type": (lambda own, other: InformInfo(type=4), False),
    "producer": (lambda own, other: InformInfo(producer=2), True),
    "other-producer": (lambda own, other: InformInfo(producer=1), False),
    "vendor-traps": (lambda own, other: InformInfo(generic=False), False),
    "gid": (lambda own, other: InformInfo(gid=own.gid), True),
    "other-gid": (lambda own, other: InformInfo(gid=other.gid), False),
    "gid-overrides-range": (lambda own, other: InformInfo(
        gid=own.gid, lid_begin=other.lid, lid_end=other.lid), True),
    "range-from": (lambda own, other: InformInfo(lid_begin=own.lid, lid_end=own.lid + 1), True),
    "range-to": (lambda own, other: InformInfo(lid_begin=1, lid_end=own.lid), True),
    "range-below": (lambda own, other: InformInfo(lid_begin=1, lid_end=own.lid - 1), False),
    "range-above": (lambda own, other: InformInfo(
        lid_begin=own.lid + 1, lid_end=own.lid + 2), False),
    "single-lid": (lambda own, other: InformInfo(lid_begin=own.lid), True),
    "other-single-lid": (lambda own, other: InformInfo(lid_begin=other.lid), False),
}


@pytest.mark.parametrize("rule", RULES)
def test_matching(fabric, sm, rule):
    subscription, matches = RULES[rule]
    port = fabric.port("leaf1", 5)
    subscriber = fabric.subscriber("host2-0", subscription(port.node, fabric.node("leaf2")),
                                   InformInfo(number=131))
    fabric.trap(port)
    if matches:
        subscriber.wait_reports(1, port)
    drain(fabric, subscriber, number=131)
    assert len(subscriber.reports(port)) == matches


def test_one_report_for_each_address_however_many_subscriptions_match(fabric, sm):
    port = fabric.port("leaf1", 5)
    subscribers = [
        fabric.subscriber("host2-0", InformInfo(), InformInfo(number=129), InformInfo(type=1)),
        fabric.subscriber("host2-0"),
        fabric.subscriber("host1-0"),
        fabric.subscriber("host0-0"),
    ]
    fabric.trap(port)
    drain(fabric, *subscribers)
    assert [len(subscriber.reports(port)) for subscriber in subscribers] == [1, 1, 1, 1]


def test_reports_follow_subscribing_and_unsubscribing(fabric, sm):
    subscriber = fabric.subscriber("host2-0", InformInfo(number=131))
    before, during, after = (fabric.port("leaf1", number) for number in (1, 2, 3))
    fabric.trap(before)
    drain(fabric, subscriber, number=131)
    subscriber.subscribe(InformInfo(number=129))
    fabric.trap(during)
    subscriber.wait_reports(1, during)
    subscriber.unsubscribe(InformInfo(number=129))
    fabric.trap(after)
    drain(fabric, subscriber, number=131)
    assert subscriber.reports(number=129) == subscriber.reports(during)


def partition(fabric, sm, **members):
    """Only the SM is a full member of the default partition. Others are given as NAME=full."""
    def member(word):
        name, _, kind = word.partition("=")
        return f"{fabric.node(name).port_guid:#x}={kind}"

    lines = ["Default=0x7fff: ALL=limited, SELF=full;"]
    lines += [f"{name}={key:#x}: {', '.join(map(member, words.split()))};"
              for key, (name, words) in enumerate(members.items(), 0x10)]
    (sm.folder / "partitions.conf").write_text("\n".join(lines) + "\n")
    sm.reconfigure()


@pytest.mark.parametrize("issuer, listener, shared", [
    ("full", "full", True), ("full", "limited", True), ("limited", "full", True),
    ("limited", "limited", False), ("full", None, False)])
@pytest.mark.parametrize("end", [("host1-0", 1), ("leaf1", 5)], ids=["host", "switch"])
def test_no_report_without_a_shared_p_key(fabric, sm, end, issuer, listener, shared):
    port = fabric.port(*end)
    partition(fabric, sm, red=f"{end[0]}={issuer}" + (f" host2-0={listener}" if listener else ""),
              blue="spine1=full host2-0=full")
    subscriber = fabric.subscriber("host2-0")
    manager = fabric.subscriber("host0-0")
    fabric.trap(port)
    drain(fabric, subscriber, manager)
    assert len(manager.reports(port)) == 1
    assert len(subscriber.reports(port)) == shared


def test_waiting_report_is_not_sent_after_the_p_key_is_taken_away(fabric):
    sm = fabric.start_sm(options={"report_timeout": "100ms"})
    port = fabric.port("host1-0")
    subscriber = fabric.subscriber("host2-0", InformInfo(number=129), silent=True)
    fabric.trap(port, 5)
    subscriber.wait_reports(1, port)
    partition(fabric, sm, blue="spine1=full host2-0=full")

    subscriber.subscribe(InformInfo(number=130))  # answered after all that was already on its way
    heard = len(subscriber.reports(port))
    subscriber.silent = False
    drain(fabric, subscriber)
    assert len(subscriber.reports(port)) == heard


def test_lid_range_without_a_shared_p_key_is_unsubscribed(fabric, sm):
    port = fabric.port("host1-0")
    ranged = InformInfo(number=129, lid_begin=port.lid, lid_end=port.lid)
    subscriber = fabric.subscriber("host2-0", ranged, InformInfo(number=131))
    partition(fabric, sm, blue="spine1=full host2-0=full")
    fabric.trap(port)
    drain(fabric, subscriber, number=131)

    partition(fabric, sm, blue="spine1=full host2-0=full host1-0=full")
    fabric.trap(port)
    fabric.trap(port, number=131)
    subscriber.wait_reports(1, port, 131)
    drain(fabric, subscriber, number=131)
    assert not subscriber.reports(port, 129)
