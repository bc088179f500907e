# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Routes leave a noisy link with no sweep, and come back. All is read from the switches."""

import pytest

import tables
from detours import calm, engine, heavy_sweeps, join_all, make_noisy, roots, wait_settled
from harness import fat_tree, mad, wait_for
from harness.topology import Topology, from_links, grid, three_levels
from links import events, row, sweep, wait_event, wait_row
from steps import POLICY_ON, flood

# One cable from each leaf to each spine: port 3 to spine0, port 4 to spine1.
UPLINK, OTHER_UPLINK = ("leaf1", 3), ("leaf1", 4)


def small_tree():
    return fat_tree(leaves=4, hosts=2, links=1)


@pytest.fixture
def fabric(make_fabric):
    return make_fabric(small_tree())


def test_stock_loses_a_leaf_behind_a_marked_spine_port(fabric):
    sm = fabric.start_sm(plugins=())
    before = tables.read(fabric)
    port = fabric.port("spine1", 2)
    wait_for(lambda: fabric.trap(port, 11) or not fabric.routed_lids(port), "the mark")
    sm.reconfigure()
    assert tables.read(fabric).routes().keys() < before.routes().keys()


@pytest.mark.parametrize("end", [UPLINK, ("spine0", 2)])
def test_only_the_blocks_that_change_are_sent_and_put_back(make_fabric, end):
    fabric = make_fabric(fat_tree(leaves=10, hosts=2, links=1))
    sm = fabric.start_sm(conf={"lmc": 2})
    before = tables.read(fabric)
    assert before.crossing(end)
    fabric.sim.start_capture()
    make_noisy(fabric, sm, end)
    after, sets = tables.read(fabric), tables.table_sets(fabric)
    assert not after.crossing(end)
    assert row(sm, end)["routed_around"] and row(sm, end)["peer"]["routed_around"]
    assert {key: len(path) for key, path in after.routes().items()} == \
           {key: len(path) for key, path in before.routes().items()}
    assert all(path == after.routes()[key] for key, path in list(before.routes().items())[::97]
               if UPLINK not in path and ("spine0", 2) not in path)
    between = list(tables.steps(before, sets))
    assert all(one.unicast != other.unicast for one, other in zip(between, between[1:]))

    calm(sm, end)
    wait_for(lambda: tables.read(fabric).unicast == before.unicast, "the engine's own tables")
    assert heavy_sweeps(sm) == 1


@pytest.mark.parametrize("topology, end", [(three_levels(), ("leaf2", 3)),
                                           (grid(3, wrap=False), ("sw1-1", 2))], ids=["tree", "mesh"])
def test_no_loop_between_one_block_and_the_next(make_fabric, topology, end):
    fabric = make_fabric(topology)
    sm = fabric.start_sm(conf={"routing_engine": "dor"})
    before = tables.read(fabric)
    fabric.sim.start_capture()
    make_noisy(fabric, sm, end)
    calm(sm, end)
    wait_for(lambda: tables.read(fabric).unicast == before.unicast, "the engine's own tables")
    assert tables.table_sets(fabric)
    for step in tables.steps(before, tables.table_sets(fabric)):
        assert step.routes().keys() == before.routes().keys()
        assert step.reaching_sm() == before.reaching_sm()


@pytest.mark.parametrize("kind", ["ftree", "updn", "dnup"])
def test_routes_that_have_no_safe_way_round_stay_and_are_counted(fabric, kind):
    conf = {"routing_engine": f"{kind},no_fallback", **(roots(fabric, "spine") if kind == "ftree" else {})}
    sm = fabric.start_sm(conf=conf)
    before = tables.read(fabric)
    # leaf1 and leaf2 then have no spine in common.
    ends = [UPLINK, ("leaf2", 4)]
    make_noisy(fabric, sm, *ends)
    sweep(sm)
    left = [wait_settled(sm, end) for end in ends]
    after = tables.read(fabric)
    tables.assert_no_worse(before, after)
    assert len(after.routes()) == 56 and engine(sm) == kind
    for end, item in zip(ends, left):
        assert item["left"]["routes"] == after.crossing(end) < before.crossing(end)
        assert item["routed_around"] == (not after.crossing(end))


def test_the_sas_paths_follow(make_fabric):
    topology = small_tree()
    slow = topology.text.replace('"spine0"[2]', '"spine0"[2]\tw=1').replace('"leaf1"[3]', '"leaf1"[3]\tw=1')
    fabric = make_fabric(Topology(slow, topology.peers))
    sm = fabric.start_sm()
    before = tables.read(fabric)

    def rates():
        return {tables.sa_rate(fabric, before.lids[start][0], before.lids[target][0])
                for start, target, _ in before.routes()}

    assert len(rates()) == 2
    make_noisy(fabric, sm, UPLINK)
    assert len(rates()) == 1


def test_a_switch_keeps_its_least_noisy_uplink(fabric):
    sm = fabric.start_sm(options={"min_uplinks": "0%"})
    before = tables.read(fabric)
    make_noisy(fabric, sm, UPLINK, traps=100)
    make_noisy(fabric, sm, OTHER_UPLINK)
    after = tables.read(fabric)
    assert not after.crossing(UPLINK)
    assert wait_event(sm, "kept")["detail"].startswith(
        f"routes have no other way; {after.crossing(OTHER_UPLINK)} routes")
    assert "routes left (routes have no other way)" in sm.cli("ports").stdout
    tables.assert_no_worse(before, after)


@pytest.mark.parametrize("options", [{}, {"dry_run": "yes"}], ids=str)
def test_min_uplinks_keeps_the_better_half(make_fabric, options):
    fabric = make_fabric(fat_tree(leaves=2, spines=16, hosts=8, links=1))
    sm = fabric.start_sm(options=options, conf={"lmc": 1})
    uplinks = [("leaf1", 9 + spine) for spine in range(16)]
    for index, end in enumerate(uplinks):
        flood(fabric, fabric.port(*end), 12 + 2 * index)

    def in_routing():
        now = tables.read(fabric)
        return [end for end in uplinks if now.crossing(end)]

    wait_for(lambda: in_routing() == uplinks[:8], lambda: f"the quieter half, and got {in_routing()}")
    assert "min_uplinks" in wait_settled(sm, uplinks[0])["left"]["why"]


def test_a_noisy_link_returns_when_the_other_one_fails(fabric):
    sm = fabric.start_sm()
    before = tables.read(fabric)
    make_noisy(fabric, sm, UPLINK)
    fabric.sim.unplug(OTHER_UPLINK)
    wait_event(sm, "kept")
    assert not row(sm, UPLINK)["routed_around"]
    assert tables.read(fabric).routes().keys() == before.routes().keys()


def test_a_way_round_that_is_down_unseen_is_not_taken(fabric):
    sm = fabric.start_sm()
    flood(fabric, fabric.port(*UPLINK), 10)
    sweep(sm)
    before = tables.read(fabric)
    fabric.sim.start_capture()
    fabric.sim.unplug(OTHER_UPLINK, quiet=True)
    make_noisy(fabric, sm, UPLINK, traps=11)
    assert tables.read(fabric).routes().keys() == before.routes().keys()
    assert not any(step.crossing(UPLINK) < before.crossing(UPLINK)
                   for step in tables.steps(before, tables.table_sets(fabric)))


def test_a_hosts_link_changes_no_route(fabric):
    sm = fabric.start_sm()
    before = tables.read(fabric)
    for end in ("leaf1", 1), ("host2-0", 1):
        flood(fabric, fabric.port(*end), 11)
        assert not wait_row(sm, end, state="noisy")["routed_around"]
    sweep(sm)
    assert tables.read(fabric).unicast == before.unicast


@pytest.mark.parametrize("cache", [False, True])
def test_a_detour_outlasts_sweeps_and_a_restart(fabric, cache):
    sm = fabric.start_sm(conf={"use_ucast_cache": cache, "log_flags": "0x03"})
    before = tables.read(fabric)
    make_noisy(fabric, sm, UPLINK)
    fabric.sim.start_capture()

    # A host that leaves and returns is what the cache is for.
    fabric.sim.unplug(("leaf1", 2))
    sm.wait_log("SUBNET UP", 2)
    fabric.sim.plug(("leaf1", 2), ("host1-1", 1))
    wait_for(lambda: fabric.sim.port_state(("leaf1", 2)).active, "the host")
    assert bool(sm.log.lines("using cached routing")) == cache
    wait_for(lambda: not tables.read(fabric).crossing(UPLINK), "the host's routes to move too")
    sweep(sm)
    assert not tables.read(fabric).crossing(UPLINK)

    wait_for(lambda: any('"avoided":true' in path.read_text() for path in sm.folder.glob("*.state")),
             "the state file")
    moved, seen = tables.read(fabric), len(tables.table_sets(fabric))
    sm = fabric.restart_sm(sm, kill=True)
    assert wait_settled(sm, UPLINK)["routed_around"]
    assert not any(step.crossing(UPLINK) for step in tables.steps(moved, tables.table_sets(fabric)[seen:]))
    calm(sm, UPLINK)
    wait_for(lambda: tables.read(fabric).unicast == before.unicast, "the engine's own tables")


def test_a_block_that_fails_is_retried_and_not_counted_before(fabric):
    sm = fabric.start_sm()
    flood(fabric, fabric.port(*UPLINK), 10)
    sm.expect_errors(r"ERR 3113: .*\(LinearForwardingTable\)")
    fabric.sim.console(f'Error "leaf3" 100 {mad.LINEAR_FORWARDING_TABLE}')
    flood(fabric, fabric.port(*UPLINK), 11)
    stuck = wait_for(lambda: (left := row(sm, UPLINK)["left"]) and
                     left["why"] == "a switch does not answer" and left, "the failure")
    assert stuck["routes"] and not row(sm, UPLINK)["routed_around"]

    fabric.sim.console('Error "leaf3" 0')
    wait_row(sm, UPLINK, routed_around=True)
    assert not tables.read(fabric).crossing(UPLINK)


def test_without_sweep_on_trap_routes_wait_for_the_next_routing(fabric):
    sm = fabric.start_sm(conf={"sweep_on_trap": False, "use_ucast_cache": True})
    before = tables.read(fabric)
    make_noisy(fabric, sm, UPLINK)
    assert "sweep_on_trap is FALSE" in row(sm, UPLINK)["left"]["why"]
    assert tables.read(fabric).unicast == before.unicast
    sm.reconfigure()
    wait_row(sm, UPLINK, routed_around=True)
    assert not tables.read(fabric).crossing(UPLINK)


def test_multicast_leaves_with_no_loop_and_stays_away(make_fabric):
    fabric = make_fabric(three_levels())
    sm = fabric.start_sm()
    before = join_all(fabric, "host0-1", "host2-0", "host4-0")
    end = next(end for end in before.tree_links() if end[0].startswith("core"))
    fabric.sim.start_capture()
    make_noisy(fabric, sm, end)
    after = tables.read(fabric)
    assert not after.groups_on(end)
    tables.assert_no_worse(before, after)
    for step in tables.steps(before, tables.table_sets(fabric)):
        assert all(step.listeners(host) for host in before.members())
    assert heavy_sweeps(sm) == 1

    assert not join_all(fabric, *before.members(), "host5-1").groups_on(end)


def test_trees_that_cross_no_avoided_link_are_opensms_own(make_fabric):
    fabric = make_fabric(three_levels())
    sm = fabric.start_sm()
    join_all(fabric, "host0-1", "host1-0", "host2-0", "host4-0")
    sweep(sm)
    before = tables.read(fabric)
    make_noisy(fabric, sm, next(end for end in fabric.topology.trunks() if not before.groups_on(end)))
    sweep(sm)
    assert tables.read(fabric).multicast == before.multicast


@pytest.mark.parametrize("kind", ["dfsssp", "nue"])
def test_an_engine_with_lanes_does_it_itself(fabric, kind):
    sm = fabric.start_sm(conf={"routing_engine": kind, "qos": True})
    before = tables.read(fabric)
    end = max(fabric.topology.trunks(), key=before.crossing)
    fabric.sim.start_capture()
    make_noisy(fabric, sm, end)
    assert row(sm, end)["routed_around"] and not tables.read(fabric).crossing(end)
    calm(sm, end)
    wait_for(lambda: tables.read(fabric).crossing(end), "the routes to return")
    for step in tables.steps(before, tables.table_sets(fabric)):
        assert step.routes().keys() == before.routes().keys()
    assert engine(sm) == kind


def test_lash_is_left_alone_and_says_so(fabric):
    sm = fabric.start_sm(conf={"routing_engine": "lash", "qos": True})
    before = tables.read(fabric)
    end = max(fabric.topology.trunks(), key=before.crossing)
    make_noisy(fabric, sm, end)
    assert not row(sm, end)["routed_around"]
    assert wait_event(sm, "kept")["detail"].startswith("the routing engine cannot avoid the link")
    assert tables.read(fabric).unicast == before.unicast


def test_an_aggregation_node_is_no_host(make_fabric):
    topology = from_links([(f"leaf{leaf}", f"host{leaf}-0") for leaf in range(2)] +
                          [(f"leaf{leaf}", f"spine{spine}") for leaf in range(2) for spine in range(2)] +
                          [("spine1", "host-sharp")])
    text = topology.text
    for node in 'Ca\t1 "host-sharp"', 'Switch\t3 "spine1"':
        text = text.replace(node, f"sysimgguid=0x1234\n{node}")
    sm = make_fabric(Topology(text, topology.peers)).start_sm()
    assert "the switch is drained" in sm.cli("drain", "spine1").stdout


def test_the_checkers_see_what_is_wrong(make_fabric):
    fabric = make_fabric(grid(5, wrap=True))
    sm = fabric.start_sm(plugins=(), conf=tables.DUMPS)
    found = tables.read(fabric)
    assert found.has_credit_loop()
    assert tables.ibdmchk(fabric, sm, found) == tables.Opinion(all_paths=True, credit_loop=True)
    found.unicast["sw2-2"] = bytes([255] * 64)
    assert len(found.routes()) < 25 * 24 and not tables.ibdmchk(fabric, sm, found).all_paths
