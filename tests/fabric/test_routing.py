# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Routes leave a noisy link in both directions, and every node keeps one."""

import pytest

from harness import fat_tree, wait_for
from harness.topology import SWITCH_GUIDS
from steps import event, flood

HOSTS = [f"host{leaf}-0" for leaf in range(3)]
SWITCHES = ["leaf0", "leaf1", "leaf2", "spine0", "spine1"]


@pytest.fixture
def fabric(make_fabric):
    """One cable from each leaf to each spine: port 5 to spine0, port 6 to spine1."""
    return make_fabric(fat_tree(links=1))


def unreachable(fabric, targets):
    """Follows the switches' own tables from each leaf to each target."""
    ports = {end: fabric.port(*end) for end in fabric.topology.peers if end[0] in SWITCHES}
    exits = {(name, lid): fabric.topology.peers[name, number][0]
             for (name, number), port in ports.items() for lid in fabric.routed_lids(port)}
    lost = set()
    for target in targets:
        lid = fabric.port(target).lid
        for start in SWITCHES[:3]:
            here = start
            for _ in range(8):
                here = here if here == target else exits.get((here, lid))
            if here != target:
                lost.add((start, target))
    return lost


def flood_and_sweep(fabric, sm, *ports):
    for port in ports:
        flood(fabric, port, 11)
    sm.reconfigure()
    sm.reconfigure()  # the first may have been a sweep that was under way


def test_stock_loses_a_leaf_behind_a_marked_spine_port(fabric):
    sm = fabric.start_sm(plugins=())
    hosts = [f"host1-{host}" for host in range(4)]
    assert not unreachable(fabric, hosts)
    port = fabric.port("spine1", 2)
    wait_for(lambda: fabric.trap(port, 11) or not fabric.routed_lids(port), "the mark")
    sm.reconfigure()
    assert unreachable(fabric, hosts + ["leaf1"])


@pytest.mark.parametrize("end", [("spine1", 2), ("leaf1", 6)])
@pytest.mark.parametrize("conf", [{}, {"use_ucast_cache": True}, {"routing_engine": "dnup"},
                                  {"routing_engine": "ftree"}, {"routing_engine": "sssp"}],
                         ids=str)
@pytest.mark.expect_errors("ERR AB0[9D]")  # without the link, ftree sees no fat tree
def test_both_directions_leave_the_link(fabric, end, conf):
    sm = fabric.start_sm(conf=conf)
    port = fabric.port(*end)
    flood(fabric, port, 11)
    wait_for(lambda: not fabric.routed_lids(port) and not fabric.routed_lids(fabric.peer(port)),
             "routes to leave both ends")
    sm.reconfigure()
    assert not unreachable(fabric, [f"host1-{host}" for host in range(4)] + HOSTS)


def test_a_switch_keeps_its_least_noisy_uplink(fabric):
    sm = fabric.start_sm()
    worse, better = fabric.port("leaf1", 5), fabric.port("leaf1", 6)
    flood(fabric, worse, 100)
    flood_and_sweep(fabric, sm, better)
    sm.wait_log(event("kept", better))
    assert not fabric.routed_lids(worse)
    assert not unreachable(fabric, HOSTS + SWITCHES)


def test_a_noisy_link_returns_when_the_other_one_fails(fabric):
    sm = fabric.start_sm()
    port = fabric.port("leaf1", 5)
    flood_and_sweep(fabric, sm, port)
    fabric.sim.console('Unlink "leaf1"[6]')
    sm.wait_log(event("kept", port))
    sm.reconfigure()
    assert not unreachable(fabric, HOSTS + SWITCHES)


@pytest.mark.parametrize("engine", ["minhop", "sssp", "ftree"])
def test_a_host_keeps_its_route(fabric, engine):
    sm = fabric.start_sm(conf={"routing_engine": engine})
    flood_and_sweep(fabric, sm, fabric.port("leaf1", 1), fabric.port("host2-0"))
    assert not unreachable(fabric, HOSTS)


def test_up_down_rules_strand_no_host(fabric):
    roots = fabric.folder / "roots"
    roots.write_text("".join(f"{SWITCH_GUIDS + index * 16:#x}\n" for index in (15, 16)))
    sm = fabric.start_sm(conf={"routing_engine": "updn", "root_guid_file": roots})
    assert sm.log.lines("updn tables configured")
    # leaf1 and leaf2 are then connected only by going down to leaf0 and up again.
    flood_and_sweep(fabric, sm, fabric.port("leaf1", 5), fabric.port("leaf2", 6))
    assert not unreachable(fabric, HOSTS)
