# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A cable is one thing to the operator, whichever of its ends has trapped or is named."""

import os

import pytest

from harness import from_cables, wait_for
from links import babble, disable, end_of, name, row, wait_off, wait_row
from steps import POLICY_ON, drain, flood, wait_active

# The first is nearer the SM.
SPINE_END, LEAF_END = ("spine0", 3), ("leaf1", 5)
HOST, PORT = ("host1-1", 1), ("leaf1", 2)


def nagios(sm):
    return sm.cli("status", "--nagios", check=False)


def disabled_with_traps_at_both_ends(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    flood(fabric, fabric.port(*SPINE_END), 3)
    babble(fabric, sm, LEAF_END)
    return sm


@pytest.mark.parametrize("muted, unmuted", [(SPINE_END, LEAF_END), (LEAF_END, SPINE_END)])
def test_a_mute_of_either_end_mutes_the_cable(fabric, muted, unmuted):
    sm = disabled_with_traps_at_both_ends(fabric)
    sm.cli("mute", name(muted), "1h")
    assert nagios(sm).returncode == 0
    [status] = sm.ask("status")
    assert [status[key]["disabled"] for key in ("ports", "cables", "unmuted_cables")] == [2, 1, 0]

    sm.cli("mute", name(unmuted), "off")
    assert nagios(sm).returncode == 2
    assert sm.ask("status")[0]["unmuted_cables"]["disabled"] == 1


def test_nagios_counts_one_disabled_link(fabric):
    assert "CRITICAL - 1 disabled" in nagios(disabled_with_traps_at_both_ends(fabric)).stdout


def test_a_cable_is_counted_by_its_worse_end(fabric):
    sm = fabric.start_sm()
    flood(fabric, fabric.port(*HOST), 11)
    flood(fabric, fabric.port(*PORT), 1)
    wait_for(lambda: (cables := sm.ask("status")[0]["cables"])["noisy"] == 1 and
             not cables["active"], lambda: str(sm.ask("status")))


def test_the_other_end_of_a_muted_cable_sends_no_report(fabric):
    sm = fabric.start_sm()
    subscriber, host = fabric.subscriber("host2-0"), fabric.port(*HOST)
    sm.ask("mute", port=name(PORT), seconds=600)
    fabric.trap(host)
    drain(fabric, subscriber)
    assert not subscriber.reports(host)


def test_a_mute_outlasts_a_disable_and_its_release(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    sm.ask("mute", port=name(HOST), seconds=600, note="ticket 7")
    babble(fabric, sm, PORT)
    assert nagios(sm).returncode == 0
    sm.cli("release", name(PORT))
    assert wait_row(sm, PORT, state="quiet")["mute_note"]["text"] == "ticket 7"


def test_notes_are_listed_with_who_and_when(fabric):
    sm = disabled_with_traps_at_both_ends(fabric)
    sm.cli("disable", name(SPINE_END), "--note", "cable ordered")
    sm.cli("mute", name(LEAF_END), "1h", "--note", "until Monday")
    assert all("cable ordered" in str(item) and "until Monday" in str(item)
               for item in sm.ask("ports"))
    item = row(sm, LEAF_END)
    for note, text in (item["disable_note"], "cable ordered"), (item["mute_note"], "until Monday"):
        assert (note["text"], note["uid"]) == (text, os.geteuid())
        assert item["since"] <= note["time"] <= item["muted_until"]
    assert "over 250 traps" in item["reason"]

    sm.cli("mute", name(LEAF_END), "off")
    sm.cli("release", name(LEAF_END))
    wait_row(sm, LEAF_END, state="quiet", disable_note=None, mute_note=None)


def test_the_table_shows_the_notes(fabric):
    sm = disabled_with_traps_at_both_ends(fabric)
    sm.cli("disable", name(SPINE_END), "--note", "cable ordered")
    sm.cli("mute", name(LEAF_END), "1h", "--note", "until Monday")
    table = sm.cli("ports").stdout
    assert "cable ordered" in table and "until Monday" in table


def test_each_row_says_which_end_is_switched_off(fabric):
    sm = disabled_with_traps_at_both_ends(fabric)
    disable(sm, HOST)
    wait_off(fabric, sm, SPINE_END, PORT)
    assert {end_of(item): (item["switched_off"], item["peer"]["switched_off"], item["node_type"])
            for item in sm.ask("ports")} == {
        SPINE_END: (True, False, "switch"), LEAF_END: (False, True, "switch"),
        HOST: (False, True, "host")}


@pytest.mark.parametrize("sm_node, named, off", [
    ("host0", ("host1", 1), ("leaf", 3)), ("host0", ("host0", 2), ("leaf", 2)),
    ("host0", ("leaf", 6), ("leaf", 6)), ("leaf", ("host1", 2), ("leaf", 4))],
    ids=["two-port-host", "other-port-of-the-SM", "loop", "SM-in-the-switch"])
def test_odd_cables_are_disabled_kept_and_released(make_fabric, sm_node, named, off):
    fabric = make_fabric(from_cables([
        (("host0", 1), ("leaf", 1)), (("host0", 2), ("leaf", 2)), (("host1", 1), ("leaf", 3)),
        (("host1", 2), ("leaf", 4)), (("leaf", 5), ("leaf", 6))]))
    sm = fabric.start_sm(sm_node)
    disable(sm, named)
    sm = fabric.restart_sm(sm)
    wait_off(fabric, sm, off)
    sm.cli("release", name(named))
    wait_active(fabric, named)
    wait_off(fabric, sm)
