# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Traffic leaves a link before it goes down, and by order; and the guard that asks the engine."""

import json

import pytest

import tables
from detours import engine, heavy_sweeps, join_all, roots, torus
from harness import fat_tree, mad, wait_for
from harness.mad import PortInfo
from harness.topology import from_links, grid, three_levels
from links import (disable, disables_left, events, name, really_off, sweep, wait_event,
                   wait_row)
from steps import POLICY_ON, flood

# One cable from each leaf to each spine: port 3 to spine0, port 4 to spine1.
UPLINK, OTHER_UPLINK = ("leaf1", 3), ("leaf1", 4)


@pytest.fixture
def fabric(make_fabric):
    return make_fabric(fat_tree(leaves=4, hosts=2, links=1))


def refusal(sm, *argv):
    result = sm.cli(*argv, check=False)
    assert result.returncode == 1, result.stdout
    return result.stderr


def preview(sm, *argv):
    return json.loads(sm.cli(*argv, "--dry-run", "--json", check=False).stdout)


def tables_at_the_disable(fabric, before):
    """Plays the SM's Sets of the tables, up to its first Set of Disabled."""
    sent = fabric.sim.captured()
    last = next(index for index, each in enumerate(sent) if each.method == mad.SET and
                each.attribute == mad.PORT_INFO and PortInfo.unpack(each.data).disabled)
    *_, found = tables.steps(before, [each for each in tables.table_sets(fabric) if each in sent[:last]])
    return found


@pytest.mark.parametrize("kind, how, sweeps", [
    ("minhop", "policy", True), ("minhop", "policy", False), ("minhop", "order", True),
    ("ftree", "order", True), ("updn", "policy", True), ("sssp", "order", True),
    ("dfsssp", "order", False), ("nue", "policy", True)])
def test_all_traffic_has_left_when_the_link_goes_down(make_fabric, kind, how, sweeps):
    fabric = make_fabric(fat_tree(leaves=4, spines=3, hosts=3, links=1))
    sm = fabric.start_sm(conf={**POLICY_ON, **roots(fabric, "spine"), "routing_engine": kind,
                               "qos": True, "sweep_on_trap": sweeps})
    before = join_all(fabric, "host1-0", "host2-0", "host3-1")
    end = max(before.tree_links(), key=before.crossing)
    assert before.crossing(end)
    fabric.sim.start_capture()
    if how == "order":
        sm.cli("disable", name(end))
    else:
        flood(fabric, fabric.port(*end), 251)
    wait_row(sm, end, state="disabled")

    last = tables_at_the_disable(fabric, before)
    assert not last.crossing(end) and not last.groups_on(end)
    del last.peers[last.peers.pop(end)]
    tables.assert_no_worse(before, last, one_lane=kind not in ("dfsssp", "nue"))
    sweep(sm)
    assert tables.read(fabric).reaching_sm() >= before.reaching_sm()


def test_a_drain_leaves_the_link_up_until_it_is_released(fabric):
    sm = fabric.start_sm(conf={"sweep_on_trap": False})
    before = tables.read(fabric)
    assert "the link is drained" in sm.cli("drain", name(UPLINK), "--note", "new optic").stdout
    after = tables.read(fabric)
    assert before.crossing(UPLINK) and not after.crossing(UPLINK)
    assert fabric.sim.port_state(UPLINK).active
    assert 'drained: "new optic"' in sm.cli("ports", "--state", "drained").stdout
    assert sm.cli("status", "--nagios").stdout.startswith("TRAPGUARD OK")
    assert [item["event"] for item in events(sm, "drain", "drained")] == ["drain", "drained"]

    assert "the drain has ended" in sm.cli("release", name(UPLINK)).stdout
    assert tables.read(fabric).unicast == before.unicast
    assert heavy_sweeps(sm) == 1


@pytest.mark.parametrize("kind", ["minhop", "ftree", "dfsssp", "nue"])
def test_a_spine_is_emptied_and_stays_so_over_its_reboot(fabric, kind):
    sm = fabric.start_sm(conf={**roots(fabric, "spine"), "routing_engine": kind, "qos": True})
    before = join_all(fabric, "host1-0", "host2-0")
    spine = before.peers[before.tree_links()[0]][0]
    links = [(spine, port) for port in range(1, 5)]

    def assert_empty():
        now = tables.read(fabric)
        assert not any(now.crossing(end) or now.groups_on(end) for end in links)
        tables.assert_no_worse(before, now, one_lane=kind in ("minhop", "ftree"))

    told = json.loads(sm.cli("drain", spine, "--json").stdout)
    assert told["confirmed"] and len(told["links"]) == 4
    assert_empty()

    sm = fabric.restart_sm(sm)
    sm.expect_errors("ERR AB24")  # ftree without one of its roots
    fabric.sim.power_cycle(spine)
    wait_for(lambda: all(fabric.sim.port_state(end).active for end in links), "the spine")
    sweep(sm)
    sm.cli("drain", spine)
    assert_empty()

    sm.cli("release", spine)
    assert any(map(tables.read(fabric).crossing, links))
    assert not sm.ask("status")[0]["cables"]["drained"]


def test_what_cannot_be_drained_is_refused(fabric):
    sm = fabric.start_sm()
    sm.cli("drain", name(UPLINK))
    before = tables.read(fabric)
    assert "routes have no other way" in refusal(sm, "drain", name(OTHER_UPLINK))
    assert "routes have no other way" in refusal(sm, "drain", "spine1")
    assert "the switch has hosts" in refusal(sm, "drain", "leaf2")
    assert "between two switches" in refusal(sm, "drain", "leaf2/1")
    assert "between two switches" in refusal(sm, "drain", "host2-0")
    assert sm.ask("status")[0]["cables"]["drained"] == 1
    assert tables.read(fabric).unicast == before.unicast


def test_a_drain_that_leaves_routes_fails_and_a_disable_is_held(make_fabric):
    # Any way round one link of a ring closes the ring's credit loop.
    ring = [(f"sw{i}", f"host{i}-0") for i in range(5)] + [(f"sw{i}", f"sw{(i + 1) % 5}") for i in range(5)]
    fabric = make_fabric(from_links(ring))
    sm = fabric.start_sm(conf={"routing_engine": "updn", **roots(fabric, "sw0")})
    before = tables.read(fabric)
    end = max(fabric.topology.trunks(), key=before.crossing)
    assert "cannot leave the link first" in refusal(sm, "disable", name(end))
    assert not really_off(fabric)

    text = refusal(sm, "drain", name(end))
    after = tables.read(fabric)
    assert f"{after.crossing(end)} routes left (no way round is free of credit loops" in text
    tables.assert_no_worse(before, after)

    sm.cli("disable", "--force", name(end))
    sweep(sm)
    tables.assert_no_worse(before, tables.read(fabric))


def test_a_dry_run_tells_what_then_happens(fabric):
    sm = fabric.start_sm()
    before = tables.read(fabric)
    told = preview(sm, "drain", name(UPLINK))
    text = sm.cli("disable", "-n", name(UPLINK)).stdout
    assert "leaf1 would keep 1 of 2" in text and "no host" in text
    assert (tables.read(fabric).unicast, really_off(fabric)) == (before.unicast, set())
    assert not events(sm, "drain", "disable")

    sm.cli("drain", name(UPLINK))
    after = tables.read(fabric)
    changed = [switch for switch, table in after.unicast.items()
               for one, other in zip(table, before.unicast[switch]) if one != other]
    assert (told["routes"], told["routes_left"], told["entries"], told["switches"]) == \
           (before.crossing(UPLINK), 0, len(changed), len(set(changed)))
    assert [(item["name"], item["kept"], item["total"]) for item in told["uplinks"]] == [("leaf1", 1, 2)]


def test_a_dry_run_names_the_hosts_that_would_be_cut_off(fabric):
    sm = fabric.start_sm()
    assert [host["name"] for host in preview(sm, "disable", "leaf2/2")["cut_off"]] == ["host2-1"]
    disable(sm, UPLINK)
    told = preview(sm, "disable", name(OTHER_UPLINK))
    assert sorted(host["name"] for host in told["cut_off"]) == ["host1-0", "host1-1"]
    assert "last path" in told["refusal"]
    assert "it would be refused" in refusal(sm, "disable", "--dry-run", name(OTHER_UPLINK))


def test_min_uplinks_binds_the_policy_and_warns_the_operator(make_fabric):
    fabric = make_fabric(fat_tree(leaves=2, spines=4, hosts=2, links=1))
    sm = fabric.start_sm(conf=POLICY_ON)
    for port in 3, 4:
        flood(fabric, fabric.port("leaf1", port), 251)
        wait_row(sm, ("leaf1", port), state="disabled")
        sweep(sm)
    flood(fabric, fabric.port("leaf1", 5), 251)
    assert "min_uplinks" in wait_row(sm, ("leaf1", 5), state="held")["reason"]
    assert tables.read(fabric).crossing(("leaf1", 5)) and disables_left(sm) == 8

    assert "keeps 1 of its 4 uplinks, which is below min_uplinks=50%" in sm.cli("disable", "leaf1/5").stderr
    assert len(really_off(fabric)) == 3


@pytest.mark.parametrize("kind", ["ftree", "updn", "dnup"])
def test_connected_is_not_enough(fabric, kind):
    sm = fabric.start_sm(conf={**POLICY_ON, **roots(fabric, "spine"), "routing_engine": kind})
    disable(sm, UPLINK)
    flood(fabric, fabric.port("leaf2", 4), 251)
    assert "hosts with no route" in wait_row(sm, ("leaf2", 4), state="held")["reason"]
    assert "hosts with no route" in refusal(sm, "disable", "--force", "leaf2/4")
    assert {host["name"][:5] for host in preview(sm, "disable", "leaf2/4")["cut_off"]} == {"host1", "host2"}
    assert len(really_off(fabric)) == 1 and len(tables.read(fabric).routes()) == 56

    # The guard is right.
    fabric.sim.unplug(("leaf2", 4))
    sweep(sm)
    assert len(tables.read(fabric).routes()) == 48


@pytest.mark.expect_errors("ERR AB0[9D]")  # without the link, ftree sees no fat tree
def test_a_fallback_is_a_doubt_and_an_event(fabric):
    sm = fabric.start_sm(conf={"routing_engine": "ftree"})
    assert "fall back on another routing engine" in refusal(sm, "disable", name(UPLINK))
    sm.cli("disable", "--force", name(UPLINK))
    assert wait_event(sm, "engine")["detail"] == "minhop routes the fabric, in place of ftree"
    assert "by force" in events(sm, "disable")[1]["detail"]

    sm.cli("release", name(UPLINK))
    wait_event(sm, "engine", 2)
    assert engine(sm) == "ftree"


def test_no_fallback_is_no_doubt(fabric):
    sm = fabric.start_sm(conf={"routing_engine": "ftree,no_fallback"})
    assert "no routing engine would route" in refusal(sm, "disable", "--force", name(UPLINK))
    assert not really_off(fabric)


def test_minhop_is_not_left_to_make_a_credit_loop(make_fabric):
    fabric = make_fabric(three_levels())
    sm = fabric.start_sm()
    disable(sm, ("leaf0", 3))
    assert "may make a credit loop" in refusal(sm, "disable", "leaf2/4")


def test_a_ring_of_a_torus_is_not_split(make_fabric):
    fabric = make_fabric(grid(5, wrap=True))
    sm = fabric.start_sm(conf={"routing_engine": "torus-2QoS,no_fallback", **torus(fabric, 5)})
    before = tables.read(fabric)
    assert "cannot avoid a link" in refusal(sm, "drain", "sw1-1/2")
    disable(sm, ("sw1-1", 2))
    assert "no routing engine would route" in refusal(sm, "disable", "sw3-1/2")
    disable(sm, ("sw3-2", 2))
    tables.assert_no_worse(before, tables.read(fabric), one_lane=False)
    assert engine(sm) == "torus-2QoS"
