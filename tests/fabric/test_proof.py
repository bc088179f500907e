# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A released link gets routes only once it has shown that it is sound. The switches are the judge."""

import json

import pytest

import tables
from harness import wait_for
from links import disable, events, flap, name, row, status, sweep, wait_row
from steps import wait_active

UPLINK, PEER = ("leaf1", 5), ("spine0", 3)


def is_used(fabric):
    return bool(tables.read(fabric).crossing(UPLINK))


def release(fabric, sm, *options):
    """In the background."""
    return fabric.spawn("host0-1", "trapguard", "--socket", sm.socket, "release", name(UPLINK), *options)


def assert_fails(fabric, sm, process, why):
    assert process.wait() == 1 and why in process.stderr.text()
    found = row(sm, UPLINK)
    assert found["drained"] and why in found["failure"] and why in events(sm, "release-failed")[-1]["detail"]


@pytest.mark.parametrize("order", ["disable", "drain"])
def test_a_link_that_is_still_narrow_stays_drained_unless_it_is_forced(fabric, order):
    sm = fabric.start_sm()
    sm.cli(order, name(UPLINK))
    fabric.sim.narrow(UPLINK)
    if order == "drain":
        flap(fabric, sm, UPLINK)
    sweep(sm)
    assert_fails(fabric, sm, release(fabric, sm), "it is degraded: 1x SDR")
    wait_active(fabric, UPLINK)
    sm = fabric.restart_sm(sm)
    assert not is_used(fabric) and status(sm).startswith("WARNING - 1 degraded, 1 drained")
    assert "still 1x SDR" in sm.cli("release", "--force", name(UPLINK)).stderr
    assert is_used(fabric) and row(sm, UPLINK)["causes"] == ["degraded"]


def test_a_link_to_the_wrong_port_stays_drained(fabric):
    sm = fabric.start_sm()
    disable(sm, UPLINK)
    fabric.sim.unplug(PEER)
    fabric.sim.plug(PEER, ("leaf2", 9))
    result = sm.cli("release", name(PEER), check=False)
    assert result.returncode == 1 and "it is miswired" in result.stderr
    sweep(sm)
    assert row(sm, PEER)["drained"] and not tables.read(fabric).crossing(PEER)


def test_a_link_that_does_not_come_up_fails_and_is_an_alarm(fabric):
    sm = fabric.start_sm(options={"down_after": "300ms"})
    disable(sm, UPLINK)
    fabric.sim.unplug(UPLINK)
    assert_fails(fabric, sm, release(fabric, sm), "the link is down")
    wait_for(lambda: status(sm).startswith("WARNING - 1 down"), lambda: status(sm))


def begin_check(fabric, sm):
    disable(sm, UPLINK)
    process = release(fabric, sm, "--check", "1h")
    wait_for(lambda: row(sm, UPLINK)["service"]["proving"] and row(sm, UPLINK)["link"] == "Active", "the check")
    return process


def test_an_error_fails_the_check(fabric):
    sm = fabric.start_sm(options={"poll_interval": "100ms"})
    process = begin_check(fabric, sm)
    sweep(sm)
    assert not is_used(fabric) and row(sm, UPLINK)["pending"] == "release"
    fabric.sim.add_errors(PEER, 1)
    assert_fails(fabric, sm, process, "errors during its check: 1")
    assert not is_used(fabric)


def test_a_loss_fails_the_check(fabric):
    sm = fabric.start_sm()
    process = begin_check(fabric, sm)
    sweep(sm)
    flap(fabric, sm, UPLINK)
    assert_fails(fabric, sm, process, "lost during its check")
    assert not is_used(fabric)


def test_a_clean_link_passes_and_gets_its_routes_back(fabric):
    sm = fabric.start_sm(options={"poll_interval": "0"})
    disable(sm, UPLINK)
    fabric.sim.add_errors(UPLINK, 65535)
    assert sm.cli("release", name(UPLINK), "--check", "1s").stdout.endswith("the link has passed its check\n")
    assert is_used(fabric) and len(events(sm, "checked")) == 1 and not row(sm, UPLINK)["drained"]


def test_explain_blames_a_cable_that_flapped_earlier(fabric):
    sm = fabric.start_sm(options={"flap_quiet": "1s"})
    flap(fabric, sm, UPLINK, 3)
    wait_row(sm, UPLINK, causes=[])
    sm = fabric.restart_sm(sm)
    [hint] = json.loads(fabric.run("host0-1", "trapguard", "--socket", sm.socket, "explain", name(UPLINK),
                                   "--interval", "10ms", "--json").stdout)["hints"]
    assert hint["cause"] == "cable" and "it has flapped, with 3 losses of link" in hint["evidence"]
