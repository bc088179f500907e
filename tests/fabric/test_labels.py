# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The labels of front panels: in tickets and lists, and as the names of ports."""

import csv
import io
import json

import pytest

from harness.topology import from_cables
from links import really_off, wait_event, wait_off, wait_row
from scans import DATA, offline
from steps import POLICY_ON, flood

DUMP, PLAN = DATA / "two-racks.topo", DATA / "two-racks.ndt"
UNKNOWN = "the switch's model is not known"


def ticket(*arguments, dump=DUMP):
    result = offline("explain", "--ticket", "--from", dump, *arguments)
    assert result.returncode == 0, result.stderr
    return " ".join(result.stdout.split())


@pytest.mark.parametrize("port", ["leaf1/24", "leaf1/12/2", "leaf1/1/12/2", "gpu01",
                                  "0x0002c90300001000/12/2"])
def test_a_ticket_gives_the_cage(port):
    text = ticket(port)
    assert "cage 12, port 2 (label 12/2) of switch MF0;leaf1" in text
    assert "port 1 of host gpu01" in text and "Caution" not in text


@pytest.mark.parametrize("old, new", [("Switch\t65", "Switch\t64"),
                                      ("Switch\t65", "vendid=0x1175\nSwitch\t65"),
                                      ("MQM9700/U1", "CS9500/L01/U1")])
def test_an_unknown_model_gets_a_caution_and_takes_no_label(tmp_path, old, new):
    dump = tmp_path / "dump"
    dump.write_text(DUMP.read_text().replace(old, new))
    text = ticket("leaf1/24", dump=dump)
    assert "port 24 of switch" in text and "Caution: this switch's model is not known" in text
    refused = offline("explain", "--from", dump, "leaf1/12/2")
    assert refused.returncode == 1 and f"'leaf1/12/2': {UNKNOWN}" in refused.stderr


def test_all_tickets_and_the_installers_list_of_a_plan():
    text = ticket("--all", "--plan", PLAN)
    assert text.count("Work order") == 3 and text.count("Finding: two cables are swapped") == 1
    assert "should lead to cage" in text
    scan = "scan", "--from", DUMP, "--plan", PLAN
    assert "degraded: leaf1/24 (12/2) <-> gpu01" in offline(*scan).stdout
    assert "/24 (12/2)" in offline(*scan, "--html").stdout
    [slow] = [line for line in csv.DictReader(io.StringIO(offline(*scan, "--csv").stdout))
              if line["finding"] == "degraded"]
    assert (slow["label"], slow["peer_label"]) == ("12/2 (cage 12, port 2)", "")


@pytest.mark.parametrize("arguments, status, message", [
    (["leaf1/12/3"], 1, "front panel has no such label"),
    (["leaf1/33/1"], 1, "front panel has no such label"),
    (["gpu01/1/1"], 1, "only a switch has labels"),
    (["leaf1/24", "leaf9/1"], 1, "no port matches 'leaf9/1'"),
    (["leaf1/24", "--all"], 2, "not both")])
def test_mistakes(arguments, status, message):
    result = offline("explain", "--from", DUMP, *arguments)
    assert (result.returncode, result.stdout) == (status, "") and message in result.stderr


def test_labels_name_ports_in_the_plugin(make_fabric, tmp_path):
    fabric = make_fabric(from_cables(
        [(("host0", 1), ("ndr", 1)), (("host1", 1), ("ndr", 24)), (("host2", 1), ("ndr", 12)),
         (("host3", 1), ("ndr", 23)), (("ndr", 2), ("old", 1)), (("host4", 1), ("old", 2))],
        {"ndr": 65}), rmpp=True)
    sm = fabric.start_sm(conf={**POLICY_ON, "sa_key": "0x77"},
                         options={"protect": "ndr/12/1,old/1/2", "inband": "yes"})
    assert "'old/1/2' matches no port" in wait_event(sm, "option")["detail"]
    flood(fabric, fabric.port("ndr", 23), 251)
    assert "protect" in wait_event(sm, "held")["detail"] and not really_off(fabric)

    sm.cli("disable", "ndr/12/2")
    wait_off(fabric, sm, ("ndr", 24))
    wait_row(sm, ("ndr", 24), panel="ndr", panel_label="12/2")
    wait_row(sm, ("old", 2), panel=None, panel_label=None)
    assert sm.ask("port", port="ndr/12")[0]["peer"]["name"] == "host2"
    for table in (sm.cli("ports", "ndr/12/2"),
                  fabric.run("host2", "trapguard", "ports", "--inband", "--sa-key", "0x77", "ndr/12/2")):
        assert table.stdout.splitlines()[1].startswith("disabled  ndr/24 (12/2)  host1/1")
    assert "disabled" in sm.cli("events", "ndr/12/2", "host4").stdout
    assert "host1" in sm.cli("report", "ndr/12/2").stdout
    for command in ["report"], ["ports"], ["ports", "--json"], ["disable"], ["events", "--port"]:
        assert UNKNOWN in sm.cli(*command, "old/1/2", check=False).stderr
    assert "could be a LID" in sm.cli("disable", "ndr/6/2,2/1", check=False).stderr

    (tmp_path / "map").write_text(f'{fabric.node("ndr").guid:#x} "rack/3"\n')
    for typed in "rack/3/12/2", "rack/3/24":
        assert [row["port"] for row in json.loads(sm.cli(
            "--node-name-map", tmp_path / "map", "ports", "--json", typed).stdout)["ports"]] == [24]
        sm.cli("--node-name-map", tmp_path / "map", "mute", typed, "1h")

    sm = fabric.restart_sm(sm)
    for kind in "state", "history":
        stored = next(sm.folder.glob(f"trapguard-*.{kind}")).read_text()
        assert "host1" in stored and "panel" not in stored
    wait_row(sm, ("ndr", 24), state="disabled", panel_label="12/2")
    sm.cli("release", "ndr/1/12/2")
    wait_off(fabric, sm)
