# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Ports as people name them, on a fabric with the descriptions of a real one."""

import json
import re

import pytest

from harness import Topology, fat_tree, wait_for
from harness.errors import LISTENER
from links import events, really_off, sweep, wait_event, wait_off
from steps import NO_REMINDERS, POLICY_ON, flood
from terminal import on_terminal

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
    text = on_terminal(width, "--socket", sm.socket, "ports")
    assert max(map(len, text.splitlines())) <= width
    assert re.search(r"noisy +A09-P1-IBLEAF-04-04/3 .* b08-p1-dgx-08-c11 HCA-2/1 .*\s+300 traps", text)
    assert re.search(r"MT4129@[0-9a-f]{6}/1", text)
    assert "a technician is on the way, ticket 4711" in " ".join(text.split())
