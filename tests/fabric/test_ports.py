# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What ports and top say of several faults at once, and the tickets of them all."""

import csv
import io
import json
import re

from harness import fat_tree, wait_for
from harness.topology import named
from links import causes, flap, wait_row, wait_status
from steps import flood
from terminal import on_terminal
from test_top import Top

FORMULA = "=cmd|' /C calc'!A0"
NOTHING = "No cable is known to be bad.\n"


def heads(text):
    """The first three cells of each line of the table."""
    return [tuple(re.split("  +", line)[:3]) for line in text.splitlines()[1:]
            if re.match(r"[a-z]+  ", line)]


def tickets(fabric, *arguments):
    result = fabric.run("host0-1", "trapguard", "explain", "--ticket", "-i", "10ms", *arguments)
    return re.findall(r"^Work order: InfiniBand cable (.*)", result.stdout, re.M), result


def test_several_faults_a_drained_spine_and_a_dead_leaf(make_fabric):
    fabric = make_fabric(named({"host1-1": FORMULA}, fat_tree(leaves=4, spines=3, links=1)))
    fabric.sim.narrow(("leaf1", 2))
    sm = fabric.start_sm(options={"down_after": "100ms", "poll_interval": "1s"})
    wait_row(sm, ("leaf1", 2), causes=["degraded"])
    flap(fabric, sm, ("leaf2", 3), 3)
    flap(fabric, sm, ("leaf0", 4))
    sm.cli("drain", "spine2", "--note", "new fans")
    fabric.sim.power_off("leaf3")
    wait_for(lambda: sum("down" in each for each in causes(sm).values()) == 7, "seven cables down")
    wait_for(lambda: not any(row["pending"] for row in sm.ask("ports")), "the drain")
    flood(fabric, fabric.port("leaf0", 3), 30)

    text = on_terminal(80, "--socket", sm.socket, "ports")
    assert max(map(len, text.splitlines())) <= 80
    assert [line[0] for line in heads(text)] == ["down", "flapping", "degraded", "noisy", "drained"]
    assert heads(text)[0] == ("down", "leaf3", "6 cables")
    assert heads(text)[-1] == ("drained", "spine2", "4 cables")
    for evidence in ('"leaf3" is gone; ports 1-6; to host3-0, host3-1', "3 losses of link",
                     "1x SDR, though both ends allow 4x", "30 traps (129)", "new fans",
                     "ports 1-4, 1 of them down"):
        assert evidence in " ".join(text.split())
    assert text.endswith("\n1 healthy cable is left out; --all lists it.\n")

    everything = heads(sm.cli("ports", "--all").stdout)
    assert len(everything) == 14 and everything[-1][0] == "quiet"
    assert [line[0] for line in heads(sm.cli("ports", "leaf0/4", "leaf0/1").stdout)] == 2 * ["quiet"]
    assert len(heads(sm.cli("ports", "--state", "drained").stdout)) == 4
    assert "\nand 4 more, beyond --limit\n" in sm.cli("ports", "-n", 1).stdout
    for options in [], ["--all"]:
        assert len(json.loads(sm.cli("ports", "--json", *options).stdout)["ports"]) == \
            len(sm.ask("ports"))

    sheet = list(csv.DictReader(io.StringIO(sm.cli("ports", "--csv").stdout)))
    assert [line["state"] for line in sheet] == [line[0] for line in everything[:-1]]
    [slow] = [line for line in sheet if line["state"] == "degraded"]
    assert "'" + FORMULA in (slow["name"], slow["peer_name"]) and "1x SDR" in slow["evidence"]

    with Top(sm) as top:
        top.expect("6 cables")
        top.expect("flapping")
        top.expect("1 healthy cable is left out")

    cables, result = tickets(fabric, "--socket", sm.socket, "--all")
    assert len(cables) == 4 and "one cable stands for the 6 of leaf3" in result.stderr
    assert all(end in cable for end, cable in zip(["leaf3/", "leaf2/3", "leaf1/2", "leaf0/3"], cables))


def test_silence_is_not_health(fabric):
    sm = fabric.start_sm(conf={"sm_priority": 5}, options={"poll_interval": "0"})
    wait_status(sm, "OK")
    assert sm.cli("ports").stdout.startswith(NOTHING + "Not all is known: error counters are not")
    standby = fabric.start_sm("host2-0", wait=False)
    standby.wait_standby()
    assert standby.cli("ports").stdout.startswith(NOTHING + "Not all is known: this SM is not")
    wrong = sm.cli("ports", "leaf9/1", check=False)
    assert wrong.returncode == 1 and "no port matches 'leaf9/1'" in wrong.stderr
    assert json.loads(sm.cli("ports", "--json", "leaf9/1").stdout)["ports"] == []


def test_tickets_need_no_plugin(fabric):
    fabric.sim.narrow(("leaf1", 2))
    fabric.start_sm(plugins=())
    assert tickets(fabric, "--all")[0] == ["leaf1/2 <-> host1-1/1"]
    assert tickets(fabric, "leaf2/1", "leaf0/2")[0] == ["leaf2/1 <-> host2-0/1",
                                                        "leaf0/2 <-> host0-1/1"]
