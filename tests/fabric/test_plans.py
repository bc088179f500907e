# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Plans, in scan and in the plugin."""

import csv
import io

import pytest

from harness import fat_tree
from links import causes, end_of, sweep, wait_row, wait_status
from scans import DATA, bad_cables, cable, offline, real_fabric, scan, scan_dump, write_dump
from steps import wait_active

DUMP, PLAN = DATA / "two-racks.topo", DATA / "two-racks.ndt"
HEADER = "StartDevice,StartPort,EndDevice,EndPort\n"


def summary(findings):
    return [(item["causes"], {(end["name"].lower(), end["port"]) for end in (item, item["peer"])})
            for item in findings["ports"]]


def plan_of(fabric, peers):
    path = fabric.folder / "plan.csv"
    path.write_text(HEADER + "".join(f"{a},{m},{b},{n}\n" for (a, m), (b, n) in peers.items()))
    return path


def test_two_racks_have_a_swap_a_dead_cable_and_a_slow_one():
    found = scan_dump(DUMP, "--plan", PLAN)
    assert [item["causes"] for item in found["ports"]] == [
        ["miswired"], ["miswired"], ["degraded"], ["down"]]  # its host may be off
    swapped, _, slow, down = found["ports"]
    assert ("leaf2" in down["name"], down["port"]) == (True, 2)
    assert 'exchange the plugs in ports 1 (1/1) and 2 (1/2) of "spine1"' in swapped["hints"][0]["evidence"]
    assert ("leaf1" in slow["name"], slow["port"]) == (True, 24)


def test_a_dump_agrees_with_itself():
    found = scan_dump(DUMP, "--plan", DUMP)
    assert found["ports"] == [] and found["plan"]["cables"] == 5


@pytest.mark.parametrize("saved", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text.lower(),
    lambda text: text.replace(",", ";"),
    lambda text: "Hall 2,,,\n\n" + text.replace("\n", "\n,,,,,\n").replace("#", ""),
])
def test_a_plan_as_a_spreadsheet_saves_it_gives_the_same(tmp_path, saved):
    (tmp_path / "plan").write_bytes(saved(PLAN.read_text()).encode())
    found = scan_dump(DUMP, "--plan", tmp_path / "plan")
    assert summary(found) == summary(scan_dump(DUMP, "--plan", PLAN))
    assert found["plan"]["wrong_rows"] == 0


def test_a_cable_that_the_plan_lacks_is_only_a_note(tmp_path):
    (tmp_path / "one").write_text(HEADER + "head,mlx5_0,leaf1,1\n")
    (tmp_path / "two").write_text(HEADER + "gpu02,mlx5_0,leaf2,1\ngpu01,mlx5_0,leaf1,24\n")
    found = scan_dump(DUMP, "--plan", tmp_path / "one", "--plan", tmp_path / "two")
    assert found["plan"]["cables"] == 3 and len(found["plan"]["unplanned"]) == 2
    assert all(item["causes"] == ["degraded"] for item in found["ports"])


def test_a_wrong_row_is_named_by_its_line_and_the_rest_is_judged(tmp_path):
    (tmp_path / "plan").write_text(PLAN.read_text() + "LEAF1,Port x,SPINE1,Port 9\nLEAF1,99,SPINE1,9\n")
    result = offline("scan", "--from", DUMP, "--plan", tmp_path / "plan")
    assert "plan:8: StartPort 'Port x'" in result.stderr and "plan:9: " in result.stderr
    assert "Found 4 bad cables, 2 wrong rows in the plan." in result.stdout


@pytest.mark.parametrize("text, message", [
    (HEADER + "a,1,b,2\n", "the plan matches nothing"), ("", "empty"),
    ("name,colour\n", "StartDevice, StartPort")])
def test_a_plan_of_no_use_is_an_error(tmp_path, text, message):
    (tmp_path / "plan").write_text(text)
    result = offline("scan", "--from", DUMP, "--plan", tmp_path / "plan")
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


def test_the_installers_list_has_the_racks(tmp_path):
    (tmp_path / "plan").write_text("StartDeviceLocation,EndDeviceLocation," + HEADER +
                                   "A2 U40,A3 U12,leaf2,2,gpu03,mlx5_0\n")
    output = offline("scan", "--from", DUMP, "--plan", tmp_path / "plan", "--csv").stdout
    line = next(csv.DictReader(io.StringIO(output)))
    assert (line["finding"], line["rack"], line["peer_rack"]) == ("down", "A2 U40", "A3 U12")


def test_the_director_and_its_plans():
    found = scan_dump(real_fabric("director.topo"), "--plan", real_fabric("director.switches.ndt"),
                      "--plan", real_fabric("director.hosts.ndt"))
    assert (found["plan"]["cables"], found["plan"]["wrong_rows"]) == (3195 + 2223, 0)
    assert sorted(item["causes"][0] for item in found["ports"]) == 2 * ["down"] + 3 * ["miswired"]


def test_a_swap_and_a_dead_switch_against_an_earlier_dump(fabric):
    sm = fabric.start_sm(plugins=())
    plan = write_dump(fabric)
    lost = {cable(fabric, ("leaf2", port)) for port in range(1, 9)}
    for end in ("leaf1", 1), ("leaf1", 2):
        fabric.sim.unplug(end)
    fabric.sim.power_off("leaf2")
    sweep(sm)
    fabric.sim.plug(("leaf1", 1), ("host1-1", 1))
    fabric.sim.plug(("leaf1", 2), ("host1-0", 1))
    wait_active(fabric, ("leaf1", 1), ("leaf1", 2))
    sweep(sm)
    found = scan(fabric, "--plan", plan)
    assert bad_cables(found) == dict.fromkeys(lost, ["down"]) | {
        cable(fabric, ("leaf1", 1)): ["miswired"], cable(fabric, ("leaf1", 2)): ["miswired"]}
    assert found["ports"][0]["hints"][0]["summary"] == "the switch is gone"
    assert 'ports 1 and 2 of "leaf1"' in found["ports"][-1]["hints"][0]["evidence"]


def test_the_plugin_knows_from_a_plan_what_it_has_never_seen(fabric):
    plan, dead = plan_of(fabric, fat_tree().peers), cable(fabric, ("leaf1", 5))
    fabric.sim.unplug(("leaf1", 5))
    sm = fabric.start_sm(options={"plan": plan, "down_after": "100ms"})
    wait_status(sm, "WARNING - 1 down")
    assert causes(sm) == {dead: ["down"]}
    assert "plan" in sm.cli("accept", "leaf1/5", check=False).stderr

    fabric.sim.plug(("leaf1", 5), ("spine0", 3))
    wait_status(sm, "OK")


def test_the_plugin_takes_a_corrected_plan_at_a_reload(fabric):
    peers = fat_tree().peers
    wrong = {end: peer for end, peer in peers.items() if end[0].startswith("leaf")}
    wrong["leaf1", 5], wrong["leaf2", 5] = wrong["leaf2", 5], wrong["leaf1", 5]
    sm = fabric.start_sm(options={"plan": plan_of(fabric, wrong)})
    assert end_of(wait_row(sm, ("leaf1", 5), causes=["miswired"])["expected"]) == ("spine0", 5)
    plan_of(fabric, peers)
    sm.cli("reload")
    wait_status(sm, "OK")


def test_a_plan_that_cannot_be_read_leaves_the_plugin_watching(fabric):
    sm = fabric.start_sm(options={"plan": fabric.folder / "gone.csv", "down_after": "100ms"})
    wait_status(sm, "WARNING")
    assert "gone.csv" in sm.cli("status").stdout
    fabric.sim.unplug(("leaf1", 5))
    wait_row(sm, ("leaf1", 5), causes=["down"])
