# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Error counters, links that trained badly, and what is suspected when many go bad."""

import json
import re

import pytest

import tables
from harness import Topology, fat_tree, wait_for
from links import end_of, events, flap, name, really_off, row, sweep, wait_event, wait_off, wait_row
from steps import COUNTER_FELL, COUNTER_GREW, POLICY_ON, POLL_LOST, flood, set_counters

UPLINK, PEER = ("leaf1", 5), ("spine0", 3)
PERFMGR = {"perfmgr": True, "perfmgr_sweep_time_s": 1}


def with_link(setting, topology=None):
    """ibsim takes the width and speed of a link from the lines of both its ends."""
    topology = topology or fat_tree()
    text = topology.text
    for near, far in (UPLINK, PEER), (PEER, UPLINK):
        line = f'[{near[1]}]\t"{far[0]}"[{far[1]}]'
        text = text.replace(line + "\n", f"{line} {setting}\n")
    return Topology(text, topology.peers)


def explain(fabric, sm, end=UPLINK):
    return json.loads(fabric.run("host0-1", "trapguard", "--socket", sm.socket, "explain", name(end),
                                 "--interval", "10ms", "--json").stdout)["hints"]


def grow_until_listed(fabric, sm, end, counter="SymbolErrorCounter", step=200):
    """perfmgr may have yet to read the port for the first time."""
    values = iter(range(step, 1 << 16, step))

    def listed():
        set_counters(fabric, f'"{end[0]}"[{end[1]}]', **{counter: next(values)})
        return "errors" in row(sm, end)["causes"]

    wait_for(listed, f"errors at {end}")


def wait_polls(fabric, sm, marker):
    """Two ports in turn, so that a whole poll lies between the call and its return."""
    for host in 1, 2:
        grow_until_listed(fabric, sm, (marker, host), step=5)


def test_new_errors_are_listed_and_nothing_else_is(fabric):
    set_counters(fabric, '"leaf1"[6]', SymbolErrorCounter=40000, PortRcvErrors=30000)
    set_counters(fabric, '"leaf1"[8]', SymbolErrorCounter=9000, PortRcvErrors=9000)
    fabric.expect_errors(COUNTER_GREW, COUNTER_FELL)
    sm = fabric.start_sm(conf=PERFMGR)
    before = tables.read(fabric)
    wait_polls(fabric, sm, "leaf0")
    set_counters(fabric, '"leaf1"[1]', SymbolErrorCounter=1)
    set_counters(fabric, '"leaf1"[8]', SymbolErrorCounter=0)
    set_counters(fabric, SymbolErrorCounter=15000)
    set_counters(fabric, '"leaf1"[2]', LinkErrorRecoveryCounter=20)
    set_counters(fabric, '"host1-2"[1]', PortRcvErrors=500)
    wait_polls(fabric, sm, "leaf2")

    found = {end_of(item): item["conditions"]["errors"]["evidence"] for item in sm.ask("ports")
             if item["name"] not in ("leaf0", "leaf2")}
    assert found.keys() == {UPLINK, ("leaf1", 2), ("host1-2", 1)}
    assert re.fullmatch(r"a bit error rate of \d.\de-0[67]", found[UPLINK])
    assert "recoveries" in found["leaf1", 2] and "receive errors" in found["host1-2", 1]
    assert tables.read(fabric).unicast == before.unicast
    assert "WARNING - 7 with errors" in sm.cli("status").stdout
    assert "it has shown a bit error rate" in explain(fabric, sm)[0]["evidence"]


@pytest.mark.expect_errors(COUNTER_GREW)
def test_the_rate_is_for_the_extended_speed(make_fabric):
    """10,000 errors in a second are 1e-7 of the bits of 4x EDR, and over 3e-7 of those of QDR."""
    fabric = make_fabric(with_link("e=2", Topology("extspeed=3\n" + fat_tree().text, fat_tree().peers)))
    sm = fabric.start_sm(conf=PERFMGR)
    sweep(sm)
    wait_polls(fabric, sm, "leaf0")
    set_counters(fabric, SymbolErrorCounter=10000)
    evidence = wait_row(sm, UPLINK, causes=["errors"])["conditions"]["errors"]["evidence"]
    assert float(evidence.split()[-1]) < 3e-7, evidence


@pytest.mark.expect_errors(COUNTER_GREW, POLL_LOST)
@pytest.mark.parametrize("policy", [False, True])
def test_errors_disable_a_link_only_with_the_policy(fabric, policy):
    sm = fabric.start_sm(conf=PERFMGR | {"babbling_port_policy": policy}, options={"on_errors": "disable"})
    before = tables.read(fabric)
    grow_until_listed(fabric, sm, UPLINK, step=5)
    wait_row(sm, UPLINK, **{"state": "disabled"} if policy else {"routed_around": True})
    wait_off(fabric, sm, *[PEER] * policy)
    assert not tables.read(fabric).crossing(UPLINK)
    tables.assert_no_worse(before, tables.read(fabric))


@pytest.mark.parametrize("conf, interval, result", [({}, "0", "warning"), (PERFMGR, "0", "ok"), ({}, "1m", "ok")])
def test_doctor_says_whether_counters_are_watched(fabric, conf, interval, result):
    sm = fabric.start_sm(conf=conf, options={"poll_interval": interval})
    findings = json.loads(sm.cli("doctor", "--json", check=False).stdout)["findings"]
    assert [each["result"] for each in findings if each["check"] == "perfmgr"] == [result]


def test_a_narrow_link_is_degraded_and_avoided_on_request(fabric):
    fabric.sim.narrow(UPLINK)
    metrics = fabric.folder / "trapguard.prom"
    options = {"metrics_file": metrics, "metrics_interval": "100ms"}
    sm = fabric.start_sm(options=options)
    found = wait_row(sm, UPLINK, causes=["degraded"])
    assert found["conditions"]["degraded"]["evidence"] == "1x SDR, though both ends allow 4x SDR"
    assert len(sm.ask("ports")) == 1 and tables.read(fabric).crossing(UPLINK)
    wait_for(lambda: re.search(r'port_cause{.*cause="degraded"} 1', metrics.read_text()), "the metric")

    sm.set_options(**options, on_degraded="avoid")
    sm.cli("reload")
    wait_row(sm, UPLINK, routed_around=True)
    assert not tables.read(fabric).crossing(UPLINK)
    sm.cli("mute", name(UPLINK), "1h")
    assert sm.cli("status").stdout.startswith("OK")


def test_each_training_is_judged(fabric):
    sm = fabric.start_sm()
    for narrow in True, False:
        fabric.sim.narrow(("host1-1", 1), narrow)
        flap(fabric, sm, ("leaf1", 2))
        wait_row(sm, ("leaf1", 2), causes=["degraded"] * narrow)


def test_a_limit_that_somebody_has_set_is_no_fault(make_fabric):
    fabric = make_fabric(with_link("w=1"))
    fabric.sim.narrow(("spine1", 6))  # the last to be looked at
    sm = fabric.start_sm()
    wait_row(sm, ("spine1", 6), causes=["degraded"])
    assert len(sm.ask("ports")) == 1


def test_explain_names_a_flapping_cable(fabric):
    sm = fabric.start_sm()
    flap(fabric, sm, UPLINK, 3)
    hint = explain(fabric, sm)[0]
    assert hint["cause"] == "cable" and "3 losses of link" in hint["evidence"]


def test_when_most_cables_of_a_switch_go_bad_it_is_the_suspect(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    ports = [fabric.port("leaf1", number) for number in range(1, 9)]
    for port in ports[:7]:
        flood(fabric, port, 11)
    wait_event(sm, "noisy", 7)
    assert sm.ask("status")[0]["suspect"] is None
    flood(fabric, ports[7], 11)
    assert wait_event(sm, "suspect")["name"] == "leaf1"
    flood(fabric, ports[0], 250)
    assert "switch" in wait_row(sm, ("leaf1", 1), state="held")["reason"]
    assert not really_off(fabric) and len(events(sm, "suspect")) == 1
    assert "suspect the switch leaf1" in sm.cli("status").stdout
    assert explain(fabric, sm)[0]["cause"] == "switch"


def test_when_that_happens_to_many_switches_a_setting_is(make_fabric):
    fabric = make_fabric(fat_tree(hosts=9))
    sm = fabric.start_sm()
    for port in [fabric.port(f"leaf{leaf}", number) for number in range(2, 10) for leaf in range(3)]:
        flood(fabric, port, 11, 131)
    wait_for(lambda: any("setting" in each["detail"] for each in events(sm, "suspect")), "the event")
    assert "suspect a setting" in sm.cli("status").stdout
    assert explain(fabric, sm)[0]["cause"] == "setting"
