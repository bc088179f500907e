# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Routes and ports, changed and read through Linux's MAD layer and judged by the switches."""

import json

import tables
from detours import calm, heavy_sweeps, make_noisy
from harness import wait_for
from links import name, wait_off
from steps import flood, set_counters, wait_active

UPLINK = ("leaf1", 5)


def test_routes_leave_a_noisy_link_and_return(fabric):
    sm = fabric.start_sm()
    before, sweeps = tables.read(fabric), heavy_sweeps(sm)
    assert before.crossing(UPLINK)
    make_noisy(fabric, sm, UPLINK)
    after = tables.read(fabric)
    assert not after.crossing(UPLINK)
    tables.assert_no_worse(before, after)

    calm(sm, UPLINK)
    wait_for(lambda: tables.read(fabric).unicast == before.unicast, "the engine's own tables")
    assert heavy_sweeps(sm) == sweeps


def test_disable_and_release(fabric):
    sm = fabric.start_sm(conf={"m_key": "0x1234"})
    sm.cli("disable", name(UPLINK))
    wait_off(fabric, sm, ("spine0", 3))  # the end that is nearer the SM
    tables.wait_whole(fabric, 12)

    assert "enabled" in sm.cli("release", name(UPLINK)).stdout
    wait_off(fabric, sm)
    wait_active(fabric, UPLINK)
    tables.wait_whole(fabric, 12)


def test_explain_reads_both_ends_beside_a_running_sm(fabric):
    sm = fabric.start_sm()
    set_counters(fabric, '"spine0"[3]', SymbolErrorCounter=4211)
    flood(fabric, fabric.port(*UPLINK), 3, 131)
    record = json.loads(sm.cli("explain", name(UPLINK), "--json", "--interval", "10ms").stdout)
    assert record["port"]["traps"] == {"129": 0, "130": 0, "131": 3}
    assert [(end["label"], end["problem"], end["link"]["state"],
             end["counters"]["symbol_error"]["value"]) for end in record["ends"]] == [
        ("leaf1/5", None, "Active", 0), ("spine0/3", None, "Active", 4211)]
