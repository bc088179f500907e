# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""scan and watch beside a stock OpenSM, through Linux's MAD layer."""

from harness import wait_for
from links import wait_off, wait_row, wait_status
from scans import NODE, bad_cables, cable, scan, writes
from steps import set_counters, wait_active

UPLINK = ("leaf1", 5)


def test_scan_finds_errors_and_sets_nothing(fabric):
    sm = fabric.start_sm(plugins=(), conf={"m_key": "0x1234", "m_key_protection_level": 2})
    set_counters(fabric, SymbolErrorCounter=20000)
    wait_for((sm.folder / "guid2mkey").exists, "the keys")
    fabric.sim.start_capture()
    found = scan(fabric, "--keys", sm.folder, node="host0-0")
    assert bad_cables(found) == {cable(fabric, UPLINK): ["errors"]} and found["unread"] == []
    sent = fabric.sim.captured()
    assert any(each.mgmt_class == 4 for each in sent) and writes(sent) == []


def test_watch_hears_trap_128_and_sets_only_what_is_ordered(fabric):
    fabric.start_sm(plugins=())
    fabric.sim.start_capture()
    watch = fabric.start_watch(NODE, options={"poll_interval": "1h", "down_after": "100ms"})
    wait_for(lambda: "InformInfoRecord" in fabric.run("host0-0", "saquery", "IIR").stdout,
             "the subscription")
    wait_status(watch, "OK")
    sent = fabric.sim.captured()
    assert any(each.mgmt_class == 4 for each in sent) and writes(sent) == []

    fabric.sim.unplug(UPLINK)
    wait_row(watch, UPLINK, causes=["down"])
    watch.cli("disable", "leaf2/2")
    wait_off(fabric, watch, ("leaf2", 2))
    watch.cli("release", "leaf2/2")
    wait_active(fabric, ("leaf2", 2))
