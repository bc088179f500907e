# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard scan, and explain, beside a stock OpenSM."""

import csv
import io
import json
import re

import pytest

from harness import wait_for
from harness.topology import named
from links import end_of, sweep, wait_idle, wait_row
from scans import NODE, bad_cables, cable, scan, scan_around, write_dump, writes
from steps import ibportstate, set_counters, wait_active

UPLINK, PEER = ("leaf1", 5), ("spine0", 3)
KEY = 0x1234567812345678


@pytest.fixture
def sm(fabric):
    return fabric.start_sm(plugins=())


def run(fabric, *arguments):
    return fabric.run(NODE, "trapguard", *arguments, check=False,
                      env={"TRAPGUARD_RUN_DIR": str(fabric.folder / "none")})


@pytest.mark.parametrize("strict", [True, False])
def test_a_sound_fabric_has_no_findings_and_nothing_is_set(make_fabric, strict):
    fabric = make_fabric(strict=strict)
    wait_idle(fabric, fabric.start_sm(plugins=()))
    fabric.sim.start_capture()
    result = run(fabric, "scan", "--interval", "10ms")
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.startswith("5 switches, 12 adapters and 24 cables.")
    assert result.stdout.endswith("Found nothing wrong.\n")
    assert re.search("discovering.*reading the counters.*again", result.stderr, re.DOTALL)
    sent = fabric.sim.captured()
    assert sum(each.mgmt_class == 4 and each.attribute == 0x12 for each in sent) >= 2 * 48
    assert writes(sent) == []


def test_several_faults_are_listed_worst_first_with_hints(fabric):
    fabric.sim.narrow(("leaf2", 7))
    sm = fabric.start_sm(plugins=())
    plan = write_dump(fabric)
    wanted = {cable(fabric, ("leaf0", 8)): ["down"], cable(fabric, UPLINK): ["errors"],
              cable(fabric, ("leaf1", 2)): ["errors"], cable(fabric, ("leaf2", 7)): ["degraded"]}
    fabric.sim.unplug(("leaf0", 8))
    sweep(sm)
    found = scan_around(fabric, lambda: [fabric.sim.add_errors(PEER, 5000),
                                         fabric.sim.add_errors(("host1-1", 1), 900)], "--plan", plan)
    assert list(bad_cables(found).items()) == list(wanted.items())
    assert all(item["hints"][0]["advice"] for item in found["ports"])
    assert "5000 symbol errors" in found["ports"][1]["hints"][0]["evidence"]


def test_old_errors_count_only_in_a_single_reading(fabric, sm):
    set_counters(fabric, SymbolErrorCounter=20000)
    assert scan(fabric, "--interval", "10ms")["ok"]
    assert bad_cables(scan(fabric)) == {cable(fabric, UPLINK): ["errors"]}


def test_a_counter_at_its_maximum_is_never_sound(fabric, sm):
    set_counters(fabric, SymbolErrorCounter=65535)
    assert bad_cables(scan(fabric, "--interval", "10ms")) == {cable(fabric, UPLINK): ["errors"]}


def test_a_link_that_bounces_between_the_readings_is_flapping(fabric, sm):
    def bounce():
        fabric.sim.unplug(UPLINK)
        fabric.sim.plug(UPLINK, PEER)
        wait_active(fabric, UPLINK, PEER)
        sweep(sm)

    assert bad_cables(scan_around(fabric, bounce)) == {cable(fabric, UPLINK): ["flapping"]}


def test_a_link_that_dies_between_the_readings_is_found(fabric, sm):
    wanted = cable(fabric, UPLINK)
    found = scan_around(fabric, lambda: [fabric.sim.unplug(UPLINK), sweep(sm)])
    assert list(bad_cables(found)) == [wanted]


def test_rows_have_the_keys_of_the_ports_command(fabric):
    fabric.sim.narrow(UPLINK)
    sm = fabric.start_sm()
    wait_row(sm, UPLINK, causes=["degraded"])
    [theirs] = json.loads(sm.cli("ports", "--json").stdout)["ports"]
    [ours] = scan(fabric)["ports"]
    assert set(ours) - set(theirs) == {"hints", "rack", "figures"} and set(theirs) <= set(ours)
    assert {end_of(ours), end_of(ours["peer"])} == {UPLINK, PEER}


def test_a_leaf_with_fewer_uplinks_than_its_like_is_pointed_out(fabric, sm):
    fabric.sim.unplug(UPLINK)
    sweep(sm)
    [odd] = scan(fabric)["odd"]
    assert (odd["name"], odd["links"], odd["usual"], odd["empty_ports"]) == ("leaf1", 3, 4, [5])


def test_a_port_that_somebody_has_disabled_is_listed(fabric, sm):
    ibportstate(fabric, fabric.port(*UPLINK), "disable")
    sweep(sm)
    [item] = scan(fabric)["ports"]
    assert (end_of(item), item["hints"][0]["cause"]) == (UPLINK, "disabled")


def test_a_fabric_with_no_sm_is_not_sound(fabric):
    found = scan(fabric)
    assert len(found["ports"]) == 24
    assert {item["hints"][0]["cause"] for item in found["ports"]} == {"sm"}


@pytest.mark.parametrize("node, port", [("host2-1", ("leaf2", 2)), ("spine1", ("leaf0", 7))])
def test_a_node_that_does_not_answer_is_unread(fabric, sm, node, port):
    fabric.sim.silence(node)
    found = scan(fabric)
    assert not found["ok"] and port in map(end_of, found["unread"])
    assert found["ports"] == [] and found["odd"] == []


def test_a_node_that_falls_silent_between_the_readings_is_unread(fabric, sm):
    found = scan_around(fabric, lambda: fabric.sim.silence("host2-1"))
    assert list(map(end_of, found["unread"])) == [("host2-1", 1)]


def test_a_host_that_gets_no_answer_to_smps_is_told_so(fabric, sm):
    fabric.sim.silence("leaf0")
    result = run(fabric, "scan")
    assert result.returncode == 2 and "may forbid it to send SMPs" in result.stderr


def test_m_keys_come_from_the_sms_files(fabric):
    sm = fabric.start_sm(plugins=(), conf={"m_key": hex(KEY), "m_key_protection_level": 2})
    result = run(fabric, "scan", "--keys", fabric.folder)
    assert result.returncode == 2 and "M_Key" in result.stderr
    wait_for((sm.folder / "guid2mkey").exists, "the keys")
    found = scan(fabric, "--keys", sm.folder)
    assert found["ok"] and found["cables"] == 24


def test_the_installers_list_has_both_ends_and_no_formula(make_fabric):
    fabric = make_fabric(named({"host1-1": "=cmd|' /C calc'!A0,\x1b[31m"}))
    fabric.sim.narrow(("leaf1", 2))
    fabric.start_sm(plugins=())
    result = run(fabric, "scan", "-i", 0, "--csv")
    [line] = csv.DictReader(io.StringIO(result.stdout))
    assert result.returncode == 1 and line["finding"] == "degraded"
    assert (line["name"], line["port"], line["peer_port"]) == ("leaf1", "2", "1")
    assert line["peer_name"].startswith("'=cmd") and "Reseat" in line["what_to_do"]
    assert "\x1b" not in result.stdout + run(fabric, "scan", "-i", 0).stdout


def test_explain_needs_no_plugin(fabric, sm):
    set_counters(fabric, '"spine0"[3]', SymbolErrorCounter=4211)
    result = run(fabric, "explain", "leaf1/5", "--json", "--interval", "10ms")
    assert [(end["label"], end["counters"]["symbol_error"]["value"])
            for end in json.loads(result.stdout)["ends"]] == [("leaf1/5", 0), ("spine0/3", 4211)]
    ticket = run(fabric, "explain", "leaf1/5", "--ticket", "--interval", "10ms").stdout
    assert "4211" in ticket and "trapguard release" not in ticket
    assert "no port matches 'leaf9/5'" in run(fabric, "explain", "leaf9/5").stderr
