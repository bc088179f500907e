# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""NVIDIA's registers, as the strict simulator answers them."""

import json
import struct

import pytest

from harness import Mad, fat_tree, mad
from harness.topology import of_nvidia
from links import end_of, wait_event, wait_round, wait_row
from scans import NODE, bad_cables, cable, scan

UPLINK, PEER, OTHER = ("leaf1", 5), ("spine0", 3), ("leaf1", 7)
NVIDIA = ("leaf1", "spine0", "host1-1")
BAD = {"effective_ber": "5e-8", "effective_errors": 10**8, "symbol_errors": 10**8}
MODULE = {"vendor": "Mellanox", "part": "MMA4Z00-NS", "serial": "MT2301FT01", "celsius": 41,
          "celsius_high": 80, "celsius_low": -5, "rx": 1000, "rx_high": 3000, "rx_low": 150,
          "tx": 1200, "tx_high": 3000, "tx_low": 200, "reason": 2}
QUICK = {"poll_interval": "50ms"}


@pytest.fixture
def fabric(make_fabric):
    """Whatever a test does, no vendor MAD changes a device or goes to another vendor's."""
    made = make_fabric(of_nvidia(fat_tree(), *NVIDIA))
    for node in *NVIDIA, "leaf2":
        made.sim.set_figures((node, 1))
    yield made
    for node in {name for name, _ in made.topology.ends()}:
        requests, changes = made.sim.vendor_mads(node)
        assert not changes and (node in NVIDIA or not requests), node


@pytest.fixture(params=["plugin", "watch"])
def start(request, fabric):
    """Returns the SM, and whoever watches the cables."""
    def started(**options):
        if request.param == "plugin":
            sm = fabric.start_sm(options=QUICK | options)
            return sm, sm
        return fabric.start_sm(plugins=()), fabric.start_watch(NODE, options=QUICK | options)

    return started


def plug_in_bad_cable(fabric, end, **changes):
    for key, value in (MODULE | changes).items():  # the console's lines are short
        fabric.sim.set_figures(end, **{key: value})
    fabric.sim.set_figures(end, **BAD)


def explain(fabric, *arguments):
    return fabric.run(NODE, "trapguard", "explain", "--interval", "10ms", *arguments,
                      env={"TRAPGUARD_RUN_DIR": str(fabric.folder / "none")}).stdout


def test_a_long_register_comes_in_blocks(fabric):
    """The words are those that mstreg decodes as these figures."""
    fabric.start_sm(plugins=())
    fabric.sim.set_figures(UPLINK, ms=0x1CBE991A14, raw_ber="7e-6", effective_ber="5e-8")

    def words(block):
        body = struct.pack(">QH2xI", 0, block, 0x00054016)  # PPCNT's group 0x16, of port 5
        answer = fabric.probe.call(Mad(0x0A, mad.GET, 0x51, 0x5008, body=body),
                                   fabric.node("leaf1").lid)
        assert answer.status == 0
        return {4 * index: word for index, [word]
                in enumerate(struct.iter_unpack(">I", answer.body[12:])) if word}

    assert words(0) == {0x00: 0x00054016, 0x08: 0x1C, 0x0C: 0xBE991A14, 0x68: 0x0607, 0x6C: 0x0805,
                        0x70: 0xFF0F}
    assert words(1) == {}


def test_scan_finds_a_high_rate_with_no_symbol_error(fabric):
    fabric.start_sm(plugins=())
    assert scan(fabric)["ok"]
    plug_in_bad_cable(fabric, UPLINK, rx3=20)
    fabric.sim.set_figures(("host1-1", 1), **BAD)
    fabric.sim.set_figures(OTHER, effective_ber="1e-15")
    fabric.sim.set_figures(("leaf2", 5), **BAD)
    found = scan(fabric, "--interval", "10ms")
    assert bad_cables(found) == {cable(fabric, UPLINK): ["errors"],
                                 cable(fabric, ("leaf1", 2)): ["errors"]}
    [item] = [each for each in found["ports"] if end_of(each) == UPLINK]
    figures = item["figures"]
    assert figures["ber"]["effective"] == pytest.approx(5e-8)
    assert (figures["module"]["serial"], figures["module"]["celsius"]["most"]) == ("MT2301FT01", 41)
    assert figures["down_reason"] == "a high bit error rate"
    assert "received light -17.0 dBm, below its limit of -8.2 dBm" in item["hints"][0]["evidence"]


def test_the_ticket_has_the_module(fabric):
    fabric.start_sm(plugins=())
    plug_in_bad_cable(fabric, PEER, celsius=85)
    ticket = " ".join(explain(fabric, "leaf1/5", "--ticket").split())
    for words in ("Mellanox MMA4Z00-NS, serial number MT2301FT01", "85 C, above its limit of 80 C",
                  "effective bit error rate of 5.0e-08", "last went down for a high bit error rate"):
        assert words in ticket


def test_vs_keys_come_from_the_sms_file(fabric):
    fabric.start_sm(plugins=())
    fabric.sim.set_figures(UPLINK, **BAD)
    fabric.sim.set_vs_key("leaf1", 0xABCDEF0123456789)
    assert scan(fabric)["without_registers"] == 1
    (fabric.folder / "guid2vskey").write_text(f"{fabric.topology.guid('leaf1'):#x} 0xabcdef0123456789\n")
    assert bad_cables(scan(fabric, "--keys", fabric.folder)) == {cable(fabric, UPLINK): ["errors"]}


def test_one_option_turns_it_all_off(fabric, start):
    plug_in_bad_cable(fabric, UPLINK)
    fabric.sim.narrow(UPLINK)
    _, watcher = start(vendor_registers="no")
    wait_round(fabric, watcher)
    assert bad_cables(scan(fabric, "--no-vendor-registers")) == {cable(fabric, UPLINK): ["degraded"]}
    assert json.loads(explain(fabric, "leaf1/5", "--json", "--socket",
                              watcher.socket))["ends"][0]["figures"] is None
    assert [fabric.sim.vendor_mads(node)[0] for node in NVIDIA] == [0, 0, 0]


def test_a_replaced_cable_is_recorded_and_recognised_in_another_port(fabric, start):
    sm, watcher = start()
    plug_in_bad_cable(fabric, UPLINK)
    wait_row(watcher, UPLINK, causes=["errors"])
    assert "MT2301FT01" in wait_event(watcher, "identified")["detail"]

    fabric.sim.unplug(UPLINK)
    wait_event(watcher, "down")
    fabric.sim.set_figures(UPLINK, serial="MT2440FT77", effective_ber="15e-255", ms=1000)
    fabric.sim.plug(UPLINK, PEER)
    assert "MT2440FT77, has taken the place of MT2301FT01" in wait_event(watcher, "replaced")["detail"]

    plug_in_bad_cable(fabric, OTHER)
    assert '"leaf1" port 5' in wait_event(watcher, "recognised")["detail"]
    assert "do not use it again" in " ".join(
        explain(fabric, "leaf1/7", "--ticket", "--socket", watcher.socket).split())
