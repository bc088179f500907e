# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The plugin reads the error counters itself, whatever perfmgr does. perfquery is the judge."""

import json
import re

import pytest

from harness import mad, wait_for
from links import causes, events, name, really_off, row, status, wait_round, wait_row, wait_status
from steps import COUNTER_FELL, COUNTER_GREW, POLICY_ON, set_counters, wait_active

UPLINK, PEER = ("leaf1", 5), ("spine0", 3)
OFTEN = {"poll_interval": "100ms"}
PERFORMANCE_CLASS = 4


def perfquery(fabric, end, *options):
    text = fabric.run("host0-1", "perfquery", *options, fabric.node(end[0]).lid, end[1]).stdout
    return {key: int(value, 0) for key, value in re.findall(r"(?m)^(\w+):\.+(\w+)$", text)}


def start(fabric, **options):
    """Returns once every port has been read."""
    sm = fabric.start_sm(options=OFTEN | options.pop("options", {}), **options)
    wait_round(fabric, sm)
    return sm


def test_errors_are_found_without_perfmgr_by_gets_alone(fabric):
    metrics = fabric.folder / "metrics"
    fabric.sim.start_capture()
    sm = start(fabric, options={"metrics_file": metrics, "metrics_interval": "100ms"})
    set_counters(fabric, '"spine0"[3]', SymbolErrorCounter=20000)
    found = wait_row(sm, PEER, causes=["errors"])
    assert (found["errors"]["symbol"], found["peer"]["errors"]["symbol"]) == (20000, 0)
    assert status(sm).startswith("WARNING - 1 with errors; worst: spine0/3")
    assert {each.method for each in fabric.sim.captured() if each.mgmt_class == PERFORMANCE_CLASS} == {mad.GET}
    wait_for(lambda: re.search(r'(?s)trapguard_errors_total{[^}]*"symbol"} 2000\d.*port_errors_total{[^}]*"symbol"} 20000',
                               metrics.read_text()), "the metrics")
    hints = json.loads(fabric.run("host0-1", "trapguard", "--socket", sm.socket, "explain", name(UPLINK),
                                  "--interval", "10ms", "--json").stdout)["hints"]
    assert "spine0/3 has counted 20000 symbol errors" in hints[0]["evidence"]
    sm = fabric.restart_sm(sm)
    assert status(sm).startswith("WARNING - 1 with errors")


def test_wide_counters_go_on_where_the_narrow_ones_are_full(fabric):
    fabric.sim.extend_counters("leaf1")
    fabric.sim.add_errors(UPLINK, 100000)
    sm = start(fabric)
    assert perfquery(fabric, UPLINK)["SymbolErrorCounter"] == 65535 and not causes(sm)
    fabric.sim.add_errors(UPLINK, 70000)
    assert perfquery(fabric, UPLINK, "-x")["SymbolErrorCounter"] == 170000
    assert wait_row(sm, UPLINK, causes=["errors"])["errors"]["symbol"] == 70000


@pytest.mark.parametrize("mode", [2, 3])
def test_uncorrectable_blocks_count_where_rs_fec_is_active(fabric, mode):
    fabric.sim.extend_counters("leaf1")
    for end in UPLINK, ("leaf1", 6):
        fabric.sim.set_fec_mode(end, mode)
    sm = start(fabric)
    for end, count in (("leaf1", 6), 3), (("leaf1", 7), 5000), (UPLINK, 5000):
        fabric.sim.add_errors(end, count, "Fec")
    # perfquery does not know that the low-latency mode has the same counters.
    assert mode == 3 or perfquery(fabric, UPLINK, "-T")["PortFECUncorrectableBlockCtr"] == 5000
    wait_round(fabric, sm)
    found = row(sm, UPLINK)
    assert found["errors"]["uncorrectable"] == 5000 and "after FEC" in found["conditions"]["errors"]["evidence"]
    assert len(causes(sm)) == 1 and row(sm, ("leaf1", 6))["errors"]["uncorrectable"] == 3


@pytest.mark.expect_errors(COUNTER_GREW, COUNTER_FELL)
def test_errors_that_perfmgr_clears_at_once_are_listed(fabric):
    sm = fabric.start_sm(conf={"perfmgr": True, "perfmgr_sweep_time_s": 1}, options={"poll_interval": "0"})

    def listed():
        set_counters(fabric, SymbolErrorCounter=65535)
        return row(sm, UPLINK)["causes"]

    assert wait_for(listed, "the errors") == ["errors"]


def test_a_full_counter_is_errors_until_release_clears_that_one(fabric):
    set_counters(fabric, SymbolErrorCounter=65535, PortRcvErrors=7, PortXmitDiscards=9)
    sm = fabric.start_sm(conf=POLICY_ON, options={"on_errors": "disable"})
    assert "full counter" in wait_row(sm, UPLINK, causes=["errors"])["conditions"]["errors"]["evidence"]
    sm.cli("release", name(UPLINK))
    wait_for(lambda: not perfquery(fabric, UPLINK)["SymbolErrorCounter"], "the clear")
    counters = perfquery(fabric, UPLINK)
    assert (counters["PortRcvErrors"], counters["PortXmitDiscards"]) == (7, 9)
    assert status(sm).startswith("OK") and not events(sm, "disabling")


@pytest.mark.parametrize("node, ends", [("host1-1", [("host1-1", 1), ("leaf1", 2)]), ("spine0", [UPLINK, PEER])])
def test_the_errors_of_a_training_are_forgiven_at_either_end(fabric, node, ends):
    sm = start(fabric, conf=POLICY_ON, options={"on_errors": "disable"})
    fabric.sim.power_off(node)
    for end in ends:
        fabric.sim.add_errors(end, 5000)
    fabric.sim.power_on(node)
    wait_active(fabric, *ends)
    wait_round(fabric, sm)
    assert not events(sm, "errors") and not really_off(fabric)


def test_status_says_what_cannot_be_watched(fabric):
    sm = start(fabric)
    fabric.sim.silence("host1-1")
    assert 'the counters or the speed of 1 cable cannot be read, as at "host1-1" port 1' in wait_status(sm, "WARNING")
    fabric.sim.silence("host1-1", on=False)
    wait_status(sm, "OK")
    sm.set_options(poll_interval=0)
    sm.cli("reload")
    assert "error counters are not watched" in status(sm)
