# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard path on the present routes, and whose routes use a link. ibtracert is the judge."""

import base64
import itertools
import json
import re

import pytest

import tables
from detours import make_noisy
from harness import fat_tree, wait_for
from harness.topology import named, three_levels
from links import end_of, name, wait_round, wait_row, wait_swept
from scans import NODE


NAMES = {"host0-2": "gpu01.example.org HCA-1", "host1-2": "gpu01.example.org HCA-2",
         "host1-3": "gpu02 mlx5_0", "host2-0": "gpu02 mlx5_1", "host2-1": "gpu03 mlx5_0"}
QUICK = {"poll_interval": "100ms", "down_after": "300ms"}


def run(fabric, server, *argv, check=True):
    return fabric.run(NODE, "trapguard", "--socket", server.socket, *argv, check=check)


def path(fabric, server, *hosts):
    wait_swept(server)
    return json.loads(run(fabric, server, "path", "--json", *hosts).stdout)


def cables(rows):
    return {frozenset({end_of(item), end_of(item["peer"])}) for item in rows}


def ibtracert(fabric, source, lid):
    """The cables in order, each as the end that is left and the end that is entered."""
    text = fabric.run(NODE, "ibtracert", fabric.node(source).lid, lid).stdout
    hops, at = [], source
    for out, number, node in re.findall(r'^\[(\d+)\] -> .*\[(\d+)\] lid \S+ "(.*)"', text, re.M):
        hops.append(((at, int(out)), (node, int(number))))
        at = node
    assert hops, text
    return hops


def judged(fabric, nodes, lmc=0):
    """The routes between adapters of different hosts."""
    return {(source, fabric.node(to).lid + offset):
            ibtracert(fabric, source, fabric.node(to).lid + offset)
            for source, to in itertools.permutations(nodes, 2) for offset in range(1 << lmc)
            if re.split("[. ]", source)[0] != re.split("[. ]", to)[0]}


def listed(answer):
    return {(route["from"]["name"], route["lid"]):
            [(end_of(hop["out"]), end_of(hop["in"])) for hop in route["hops"]]
            for route in answer["paths"]}


def assert_cables(answer, routes):
    hops = [frozenset(hop) for route in routes.values() for hop in route]
    assert answer["routes"] == len(routes)
    assert {frozenset({end_of(item), end_of(item["peer"])}): item["routes"]
            for item in answer["cables"]} == {hop: hops.count(hop) for hop in hops}


@pytest.mark.parametrize("host", ["plugin", "watch"])
def test_two_hosts_with_two_adapters_and_two_lids_each_are_as_ibtracert_has_them(make_fabric, host):
    fabric = make_fabric(named(NAMES))
    server = fabric.start_sm(plugins=("trapguard",) * (host == "plugin"), conf={"lmc": 1})
    if host == "watch":
        server = fabric.start_watch("host0-3", options=QUICK)
    routes = judged(fabric, [each for each in NAMES.values() if "gpu03" not in each], lmc=1)
    wait_for(lambda: path(fabric, server, "GPU01", "gpu02")["result"] == "sound", "a first poll")
    answer = path(fabric, server, "gpu[01-02]")
    assert len(routes) == 16 and listed(answer) == routes and answer["hosts"] == ["gpu01", "gpu02"]
    assert_cables(answer, routes)
    assert set(server.ask("port", port="leaf0/1")[0]) < set(answer["cables"][0])
    text = run(fabric, server, "path", "gpu01,gpu02").stdout.splitlines()
    assert sum(" > " in line for line in text) == 16
    assert text[-1] == f"All of their {len(answer['cables'])} cables are Active and sound."


@pytest.mark.parametrize("engine", ["minhop", "updn", "dfsssp"])
def test_a_job_on_three_levels_follows_a_detour(make_fabric, engine):
    fabric = make_fabric(three_levels())
    sm = fabric.start_sm(conf={"routing_engine": engine})
    job = ["host0-0", "host1-1", "host3-0", "host5-1"]
    before = judged(fabric, job)
    assert_cables(path(fabric, sm, *job), before)
    noisy = before["host0-0", fabric.node("host5-1").lid][1]
    make_noisy(fabric, sm, noisy[0])
    answer = path(fabric, sm, "\n".join(job))
    assert_cables(answer, judged(fabric, job))
    assert frozenset(noisy) not in cables(answer["cables"]) and answer["paths"] is None


def test_the_verdict_names_a_bad_cable_on_the_route_and_no_other(fabric):
    sm = fabric.start_sm(options=QUICK)
    wait_round(fabric, sm)
    used = ibtracert(fabric, "host0-2", fabric.node("host1-2").lid)[1][0]
    fabric.sim.add_errors(("leaf2", 5), 5000)
    wait_row(sm, ("leaf2", 5), causes=["errors"])
    assert path(fabric, sm, "host0-2", "host1-2")["result"] == "sound"
    fabric.sim.add_errors(used, 5000)
    wait_row(sm, used, causes=["errors"])
    sm.cli("mute", name(used), "1h")
    answer = path(fabric, sm, "host0-2", "host1-2")
    assert answer["result"] == "bad" and end_of(answer["cables"][0]) == used
    assert [item["health"] for item in answer["cables"]].count("bad") == 1
    text = sm.cli("path", "host0-2", "host1-2").stdout
    assert re.search(rf"^  {name(used)} +spine\S+ +errors", text, re.M)
    assert text.splitlines()[-1] == answer["verdict"] and name(used) in answer["verdict"]


def test_silence_is_not_health(fabric):
    sm = fabric.start_sm(options=QUICK)
    wait_round(fabric, sm)
    answer = path(fabric, sm, "host0-2", "host1-[2,7-9]")
    assert (answer["result"], answer["unknown_hosts"]) == ("unknown", ["host1-7", "host1-8", "host1-9"])
    assert answer["doubts"] == ["No adapter is known by the name of host1-[7-9]."]
    fabric.sim.silence("host1-2")
    wait_for(lambda: path(fabric, sm, "host0-2", "host1-2")["result"] == "unknown", "an unread port")
    assert "cannot be read" in path(fabric, sm, "--since", "now", "host0-2", "host1-2")["doubts"][0]
    fabric.sim.silence("host1-2", False)
    fabric.sim.unplug(("host1-2", 1))
    wait_row(sm, ("leaf1", 3), causes=["down"])
    answer = path(fabric, sm, "host0-2", "host1-2")
    assert (answer["result"], answer["routes"]) == ("bad", 0)
    assert "host1-2/1 <-> leaf1/3: down" in answer["verdict"]


def test_watch_sees_a_route_that_ends_and_bad_cables_on_other_ways(fabric):
    sm = fabric.start_sm(plugins=())
    watch = fabric.start_watch("host0-3", options=QUICK)
    wait_round(fabric, watch)
    used = {end for route in judged(fabric, ["host0-2", "host1-2"]).values()
            for hop in route for end in hop}
    other = next(("leaf1", number) for number in range(5, 9) if ("leaf1", number) not in used)
    for end in other, ("leaf2", 5):
        fabric.sim.add_errors(end, 5000)
        wait_row(watch, end, causes=["errors"])
    answer = path(fabric, watch, "host0-2", "host1-2")
    assert answer["result"] == "possible" and [end_of(item) for item in answer["could_cross"]] == [other]

    no_port = json.loads(watch.cli("path", "--json", "host0-2", "host1-2").stdout)
    assert no_port["unread_routes"] == 2 and "could not be read" in no_port["doubts"][0]

    sm.close()
    pulled = next(end for end in sorted(used) if end[0] == "leaf1" and end[1] > 4)
    fabric.sim.unplug(pulled)
    answer = wait_for(lambda: (found := path(fabric, watch, "host0-2", "host1-2"))["result"] == "bad"
                      and found, "the loss")
    assert answer["broken_routes"] + answer["unread_routes"] > 0


def test_bad_names_get_a_clear_error(make_fabric):
    fabric = make_fabric(named(dict.fromkeys(["host1-0", "host1-1"],
                                             "MT4123 ConnectX6 Mellanox Technologies")))
    sm = fabric.start_sm()
    wait_swept(sm)
    for operands, status, message in [
            (["gpu[1-3]"], 1, "no host matches 'gpu[1-3]'"), (["host0-1", "leaf1"], 1, "'leaf1' is a switch"),
            (["MT4123"], 1, "several nodes are called 'MT4123'"), ([], 2, "hosts are needed"),
            (["n[1-99999999999999999999]"], 2, "at most 65536 names"),
            (["host0-1", "--until", "1m"], 2, "--until goes only with --since"),
            (["host0-1", "--since", "1m", "--until", "2m"], 2, "--until 2m is before --since 1m")]:
        result = sm.cli("path", *operands, check=False)
        assert (result.returncode, result.stdout) == (status, "") and message in result.stderr
    guid = sm.ask("port", port="leaf1/1")[0]["peer"]["guid"]
    assert path(fabric, sm, guid, fabric.node("host0-1").lid)["routes"] == 2


@pytest.mark.parametrize("host", ["plugin", "watch"])
def test_explain_and_a_dry_run_say_whose_routes_use_a_link(make_fabric, host):
    fabric = make_fabric(fat_tree(hosts=2, links=1))
    server = fabric.start_sm(plugins=("trapguard",) * (host == "plugin"))
    if host == "watch":
        server = fabric.start_watch("host1-0")
    routes = judged(fabric, [f"host{leaf}-{number}" for leaf in range(3) for number in range(2)])

    def flow(crosses):
        found = [route for route in routes.values() if any(map(crosses, route))]
        return {"from": sorted({route[0][0][0] for route in found}),
                "to": sorted({route[-1][1][0] for route in found})}

    for end in ("leaf1", 3), ("leaf2", 1):
        both = [flow(lambda hop: hop[0] == end), flow(lambda hop: hop[1] == end)]
        explained = run(fabric, server, "explain", "-i", "10ms", "--json", name(end))
        assert json.loads(explained.stdout)["used_by"] == {"complete": True, "routes": both}
        preview = run(fabric, server, "disable", "--dry-run", "--json", name(end), check=False)
        assert json.loads(preview.stdout)["used_by"]["routes"] == both
    assert re.search(r"Used by: from host0-\[0-1\], host1-\[0-1\], host2-1 to host2-0\n +from host2-0 to ",
                     run(fabric, server, "explain", "-i", "10ms", "leaf2/1").stdout)
    if host == "plugin":
        preview = json.loads(server.cli("drain", "--dry-run", "--json", "spine0", check=False).stdout)
        assert preview["used_by"]["routes"] == [flow(lambda hop: hop[0][0] == "spine0")]
        assert "\nUsed by  from host" in server.cli("drain", "-n", "spine0", check=False).stdout


def test_the_socket_gives_the_tables_that_the_switches_have(fabric):
    sm = fabric.start_sm()
    real = tables.read(fabric).unicast
    given = {item["guid"]: base64.b64decode(item["ports"]) for item in sm.ask("tables", blocks=[767, 0])}
    for switch in real:
        table = given.pop(f"{fabric.topology.guid(switch):#018x}")
        assert table[:64] == b"\xff" * 64 and table[65:82] == bytes(real[switch][1:18])
    assert not given
    for blocks in None, [], [768], [-1], ["0"], [0] * 257:
        assert '"blocks" must be' in sm.reply("tables", blocks=blocks)[-1]["error"]
