# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Ports as people name them, on a fabric with the descriptions of a real one."""

import fcntl
import json
import os
import re
import struct
import subprocess
import termios

import pytest

from harness import Topology, fat_tree, wait_for
from harness.errors import LISTENER
from harness.paths import TRAPGUARD
from links import events, really_off, sweep, wait_event, wait_off
from steps import NO_REMINDERS, POLICY_ON, flood

FACTORY = "MT4129 ConnectX7   Mellanox Technologies"
NAMES = {"leaf1": "MF0;leaf1:MQM8700/U1", "leaf2": "MF0;A09-P1-IBLEAF-04-04:MQM9701/U1",
         "spine0": "MF0;core:CS8500/S01/U1", "spine1": "MF0;core:CS8500/S02/U1",
         "host1-0": "sm2.example.org HCA-1", "host1-1": "gpu01 mlx5_0", "host1-2": "gpu01 mlx5_1",
         "host1-3": "gpu02 mlx5_0", "host2-0": FACTORY, "host2-1": FACTORY,
         "host2-2": "b08-p1-dgx-08-c11 HCA-2"}


@pytest.fixture
def fabric(make_fabric):
    tree = fat_tree()
    return make_fabric(Topology(re.sub(
        r'(?m)^(\w+\s+\d+ "(.*?)").*', lambda node: f'{node[1]} # "{NAMES.get(node[2], node[2])}"',
        tree.text), tree.peers))


def port(fabric, node, number):
    return fabric.port(NAMES[node], number)


def muted(sm):
    """The switch's end of each muted cable."""
    nodes = {description: node for node, description in NAMES.items()}
    return {min((nodes[end["name"]], end["port"]) for end in (row, row["peer"])
                if end["node_type"] == "switch") for row in sm.ask("ports") if row["muted_until"]}


def leaf1(*numbers):
    return {("leaf1", number) for number in numbers}


def test_orders_take_names_lists_ranges_and_nodes(fabric):
    sm = fabric.start_sm()
    for operands, ends in [
        (["LEAF1/3"], leaf1(3)), (["sm2"], leaf1(1)), (["sm2.example.org"], leaf1(1)),
        (["gpu02.example.org"], leaf1(4)), (["gpu01"], leaf1(2, 3)), (["gpu01 mlx5_1"], leaf1(3)),
        (["leaf1/1-2", "gpu02"], leaf1(1, 2, 4)), (["leaf1/1,3-4"], leaf1(1, 3, 4)),
        (["gpu[01-09,12],sm2"], leaf1(1, 2, 3, 4)), (["core/S01/3"], leaf1(5)),
        (["leaf1"], {end for end in fabric.topology.peers if end[0] == "leaf1"}),
    ]:
        lines = sm.cli("mute", "--json", *operands, "2w").stdout.splitlines()
        assert muted(sm) == ends and len(lines) == len(ends), operands
        sm.cli("mute", *operands, "off")
        assert not muted(sm)


@pytest.mark.parametrize("operands, cause", [
    (["leaf1/1", "nobody"], "no port matches 'nobody'"), (["MT4129"], "ports match"),
    (["gpu01/1"], "ports match"), (["core"], "ports match"), (["gpu[1-2]"], "no port"),
    (["sm2.example.com"], "no port"), (["leaf1/4-2"], "upwards")])
def test_one_wrong_operand_and_no_order_is_given(fabric, operands, cause):
    sm = fabric.start_sm()
    result = sm.cli("mute", *operands, "1h", check=False)
    assert result.returncode and cause in result.stderr and not events(sm, "mute")


def answer(sm, text, *argv):
    """At a terminal."""
    master, slave = os.openpty()
    with open(master, "w") as keyboard, open(slave) as terminal:
        print(text, file=keyboard, flush=True)
        return subprocess.run([TRAPGUARD, "--socket", sm.socket, *argv], stdin=terminal, text=True,
                              capture_output=True, timeout=60, check=False)


def test_disabling_a_node_and_releasing_all_ask_first(fabric):
    sm = fabric.start_sm()
    assert "--yes" in sm.cli("disable", "gpu01", check=False).stderr
    assert answer(sm, "", "disable", "gpu01").returncode == 1 and not really_off(fabric)
    assert answer(sm, "y", "disable", "gpu01").returncode == 0
    sweep(sm)
    partly = sm.cli("disable", "host0-0", "gpu02", check=False)
    assert partly.returncode == 1 and "1 of 2 failed" in partly.stderr
    sweep(sm)
    sm.cli("drain", "leaf1/5")
    assert really_off(fabric) == leaf1(2, 3, 4)

    asked = answer(sm, "no", "release", "--all")
    assert asked.returncode == 1 and "Release 4 links?" in asked.stderr
    assert really_off(fabric) == leaf1(2, 3, 4)
    sm.cli("release", "gpu01")
    assert really_off(fabric) == leaf1(4)
    sm.cli("release", "--all", "--yes")
    wait_off(fabric, sm)
    assert fabric.routed_lids(port(fabric, "leaf1", 5))


def test_a_node_that_has_left_keeps_its_name(fabric):
    sm = fabric.start_sm()
    for end in [end for end in fabric.topology.peers if end[0] == "leaf1" and end[1] > 4]:
        fabric.sim.unplug(end)
    sweep(sm)
    sm.cli("mute", "sm2", "leaf1/4", "1h")
    assert muted(sm) == leaf1(1, 4)


def test_a_shared_description_is_shown_with_what_tells_it_apart(fabric):
    sm = fabric.start_sm()
    flood(fabric, port(fabric, "leaf2", 2), 1)
    row, = sm.ask("ports")
    assert row["peer"]["name_shared"] and not row["name_shared"]
    shown = f"{FACTORY}@{row['peer']['node_guid']}/1"
    for command in "ports", "events", "report":
        assert shown in sm.cli(command).stdout
    for typed in shown, f"MT4129@{row['peer']['node_guid'][-6:]}":
        assert sm.ask("port", port=typed)[0]["guid"] == row["peer"]["guid"]


def test_events_say_which_end_is_a_host(fabric):
    sm = fabric.start_sm()
    for one in (port(fabric, "leaf1", 1), port(fabric, "host1-3", 1), port(fabric, "leaf1", 5),
                port(fabric, "leaf2", 1)):
        flood(fabric, one, 1)
    wait_event(sm, "active", 4)
    lines = sm.cli("events", "--json", "--event", "active").stdout.splitlines()
    assert [(event["host_end"], event["host"]) for event in map(json.loads, lines)] == [
        ("peer", "sm2.example.org"), ("port", "gpu02"), (None, None), ("peer", None)]


@pytest.mark.expect_errors(LISTENER)
def test_filters(fabric):
    sm = fabric.start_sm()
    listener = fabric.spawn("host0-1", "trapguard", "listen", "--json", "--from", "leaf1/2-3",
                            "--count", 1)
    listener.stderr.wait("subscribed")
    for one in port(fabric, "leaf2", 2), port(fabric, "leaf1", 1), port(fabric, "leaf1", 3):
        flood(fabric, one, 1)
    assert listener.wait() == 0
    assert re.search('leaf1:.*"port": 3', listener.stdout.text())
    rows = json.loads(sm.cli("ports", "--json", "gpu01", "sm2").stdout)["ports"]
    assert {row["port"] for row in rows} == {1, 3}
    assert len(sm.cli("events", "--port", "sm2").stdout.splitlines()) == 1


def test_protect_by_short_names_and_ranges(fabric):
    sm = fabric.start_sm(options={"protect": "sm2,leaf1/2-3,gpu[02,04]", **NO_REMINDERS},
                         conf=POLICY_ON)
    for number in range(1, 5):
        flood(fabric, port(fabric, "leaf1", number), 251)
        assert "protect" in wait_event(sm, "held", number)["detail"]
    assert not really_off(fabric) and not events(sm, "option")


def test_a_protect_entry_that_matches_nothing_is_told_of(fabric):
    sm = fabric.start_sm(options={"protect": "sm3,sm2,leaf1/99"})
    wait_event(sm, "option", 2)
    sweep(sm)
    assert [re.search("'(.*)'", one["detail"])[1] for one in events(sm, "option")] == [
        "sm3", "leaf1/99"]
    findings = json.loads(sm.cli("doctor", "--json").stdout)["findings"]
    assert [one["result"] for one in findings if one["check"] == "protect"] == 2 * ["warning"]
    sm.set_options(protect="sm2,gpu03")
    assert "'gpu03' matches no port" in sm.cli("reload").stderr
    assert sm.ask("status")[0]["unmatched_protect"] == "gpu03"
    sm.set_options(protect="sm2")
    assert not sm.cli("reload").stderr


def test_one_map_serves_every_command(fabric, tmp_path):
    sm = fabric.start_sm()
    guids = [sm.ask("port", port=NAMES[node])[0]["node_guid"] for node in ("host1-0", "host1-3")]
    (tmp_path / "map").write_text(f'{guids[0]} "store7 a"\n{guids[1]} "store7 b"\n')
    sm.cli("--node-name-map", tmp_path / "map", "mute", "store7", "1h")
    assert muted(sm) == leaf1(1, 4)
    flood(fabric, port(fabric, "leaf1", 1), 11)
    for command in "ports", "events", "report":
        assert "store7 a" in sm.cli(command, env={
            "TRAPGUARD_NODE_NAME_MAP": str(tmp_path / "map")}).stdout


@pytest.mark.parametrize("width", [80, 120])
def test_ports_fits_a_terminal_and_keeps_names_and_notes(fabric, width):
    sm = fabric.start_sm()
    flood(fabric, port(fabric, "leaf2", 3), 300)
    flood(fabric, port(fabric, "leaf2", 1), 1)
    sm.cli("mute", "b08-p1-dgx-08-c11", "1h", "--note", "a technician is on the way, ticket 4711")
    master, slave = os.openpty()
    fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    subprocess.run([TRAPGUARD, "--socket", sm.socket, "ports"], stdout=slave, check=True, timeout=60)
    os.write(slave, b"END")
    output = bytearray()
    wait_for(lambda: output.extend(os.read(master, 65536)) or output.endswith(b"END"), "all output")
    os.close(master)
    os.close(slave)
    text = output.decode()
    assert max(map(len, text.splitlines())) <= width
    assert re.search(r"noisy +A09-P1-IBLEAF-04-04/3 .* b08-p1-dgx-08-c11 HCA-2/1 .*300", text)
    assert re.search(r"MT4129@[0-9a-f]{6}/1", text)
    assert "a technician is on the way, ticket 4711" in " ".join(text.split())
