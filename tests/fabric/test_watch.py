# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard watch, beside a stock OpenSM."""

import json
import re

import pytest

import tables
from harness import wait_for
from harness.errors import MASTER_GONE, REPORT_FAILED
from links import (causes, end_of, events, really_off, row, status, sweep, wait_idle, wait_off,
                   wait_round, wait_row, wait_status)
from scans import NODE, cable, offline, write_dump, writes
from steps import wait_active

UPLINK, PEER = ("leaf1", 5), ("spine0", 3)
QUICK = {"poll_interval": "200ms", "down_after": "1s"}


@pytest.fixture
def sm(fabric):
    return fabric.start_sm(plugins=())


def bounce(fabric, end):
    peer = fabric.topology.peers[end]
    fabric.sim.unplug(end)
    fabric.sim.plug(end, peer)
    wait_active(fabric, end, peer)


def test_an_idle_watch_is_ok_and_sets_nothing(fabric, sm):
    wait_idle(fabric, sm)
    fabric.sim.start_capture()
    watch = fabric.start_watch("host0-0", options=QUICK)  # there, ibsim shows it to no SM
    wait_round(fabric, watch)
    assert status(watch) == "OK - no port needs attention"
    assert watch.ask("status")[0]["inventory"]["active"] == 24
    sent = fabric.sim.captured()
    assert any(each.mgmt_class == 4 for each in sent) and writes(sent) == []
    assert [item["event"] for item in watch.ask("events")] == ["started"]


def test_every_reader_sees_a_pulled_cable_and_errors(fabric, sm):
    metrics, pulled = fabric.folder / "metrics", cable(fabric, UPLINK)
    watch = fabric.start_watch(NODE, options=QUICK | {"metrics_file": metrics,
                                                      "metrics_interval": "100ms"})
    wait_round(fabric, watch)
    fabric.sim.unplug(UPLINK)
    fabric.sim.add_errors(("leaf2", 7), 5000)
    wait_for(lambda: causes(watch) == {pulled: ["down"], cable(fabric, ("leaf2", 7)): ["errors"]},
             lambda: f"both, and got {causes(watch)}")
    assert status(watch).startswith("WARNING")
    wait_for(lambda: re.search(r'port_cause{.*cause="down"} 1', metrics.read_text()), "the metric")
    assert "down" in watch.cli("events", "--port", "leaf1/5").stdout
    assert pulled in [{end_of(item), end_of(item["peer"])}
                      for item in json.loads(watch.cli("report", "--json").stdout)["cables"]]
    assert "watch" in watch.cli("doctor", check=False).stdout

    fabric.sim.plug(UPLINK, PEER)
    wait_row(watch, UPLINK, causes=[], link="Active")


def test_flaps_are_counted_with_no_trap(fabric, sm):
    watch = fabric.start_watch("host0-0", options={"poll_interval": "200ms"})
    wait_round(fabric, watch)
    with watch.frozen():
        for _ in range(3):
            bounce(fabric, UPLINK)
        sweep(sm)
    assert wait_row(watch, UPLINK, causes=["flapping"])["flaps"] == 3


def test_trap_128_shows_a_loss_before_the_next_poll(fabric, sm):
    watch = fabric.start_watch(NODE, options={"poll_interval": "1h", "down_after": "100ms"})
    wait_for(lambda: "InformInfoRecord" in fabric.run("host1-0", "saquery", "IIR").stdout,
             "the subscription")
    fabric.sim.unplug(UPLINK)
    wait_row(watch, UPLINK, causes=["down"])


def test_a_rack_that_reboots_is_not_flapping(fabric, sm):
    watch = fabric.start_watch(NODE, options={"poll_interval": "200ms"})
    wait_round(fabric, watch)
    for _ in range(3):
        for host in range(4):
            fabric.sim.power_cycle(f"host1-{host}")
        # OpenSM ignores a switch's eleventh trap 128.
        wait_for(lambda: sm.reconfigure() or all(
            fabric.sim.port_state((f"host1-{host}", 1)).active for host in range(4)), "the hosts")
        wait_round(fabric, watch)
    assert causes(watch) == {}


def test_a_cable_that_died_while_it_was_stopped_is_down(fabric, sm):
    watch = fabric.start_watch(NODE, options=QUICK)
    watch.close()
    fabric.sim.unplug(UPLINK)
    watch = fabric.start_watch(NODE, options=QUICK)
    wait_row(watch, UPLINK, causes=["down"])
    watch.cli("accept", "leaf1/5")
    wait_status(watch, "OK")


@pytest.mark.expect_errors(MASTER_GONE)
def test_it_outlives_a_new_sm_that_changes_the_lids(fabric, sm):
    watch = fabric.start_watch(NODE, options=QUICK)
    before = fabric.node("leaf1").lid
    sm.close()
    fabric.start_sm("host2-2", plugins=(), conf={"lmc": 1}, arguments=["--reassign_lids"])
    assert fabric.node("leaf1").lid != before
    wait_for(lambda: row(watch, UPLINK)["lid"] == fabric.node("leaf1").lid, "the new LID")
    wait_round(fabric, watch)
    wait_status(watch, "OK")
    fabric.sim.add_errors(UPLINK, 5000)
    wait_for(lambda: causes(watch) == {cable(fabric, UPLINK): ["errors"]}, "the errors")
    assert watch.ask("status")[0]["sm"]["lid"] == fabric.node("host2-2").lid


@pytest.mark.expect_errors(REPORT_FAILED)
def test_the_loss_of_its_own_link_blames_no_other_cable(fabric, sm):
    watch = fabric.start_watch(NODE, options=QUICK | {"down_after": "300ms"})
    own = cable(fabric, (NODE, 1))
    fabric.sim.unplug((NODE, 1))
    wait_for(lambda: "no cable is watched" in watch.cli("status").stdout, "the warning")
    assert not status(watch).startswith("OK")
    fabric.sim.plug((NODE, 1), ("leaf0", 2))
    wait_status(watch, "OK")
    wait_round(fabric, watch)
    assert all({end_of(item), end_of(item["peer"])} == own for item in events(watch, "down"))


def test_a_silent_node_is_never_ok(fabric, sm):
    watch = fabric.start_watch("host0-0", options=QUICK)
    fabric.sim.silence("host2-1")
    wait_status(watch, "WARNING")
    fabric.sim.silence("host2-1", False)
    wait_status(watch, "OK")


def test_it_disables_nothing_by_itself(fabric, sm):
    watch = fabric.start_watch(NODE, options=QUICK | {"on_errors": "disable"})
    wait_round(fabric, watch)
    fabric.sim.add_errors(("leaf1", 2), 5000)
    wait_row(watch, ("leaf1", 2), causes=["errors"])
    wait_round(fabric, watch)
    assert really_off(fabric) == set() and "disables nothing by itself" in watch.stderr.text()


def test_an_operator_disables_and_releases_through_the_guards(fabric, sm):
    watch = fabric.start_watch(NODE, options=QUICK)
    for port, reason in ("leaf0/1", "subnet manager"), ("leaf0/2", "watch reaches"), ("leaf1/5", "rout"):
        refusal = watch.cli("disable", port, check=False)
        assert refusal.returncode and reason in refusal.stderr
    assert "forwarding table" in watch.cli("drain", "leaf1/5", check=False).stderr
    assert really_off(fabric) == set()

    watch.cli("disable", "leaf1/2")
    watch.cli("disable", "leaf1/5", "--force")
    wait_off(fabric, watch, ("leaf1", 2), PEER)
    tables.wait_whole(fabric, 11)
    watch.close()
    watch = fabric.start_watch(NODE, options=QUICK)
    wait_off(fabric, watch, ("leaf1", 2), PEER)

    watch.cli("release", "leaf1/2", "leaf1/5")
    wait_active(fabric, ("leaf1", 2), UPLINK)
    tables.wait_whole(fabric, 12)
    wait_status(watch, "OK")


def test_options_and_a_plan_come_from_a_file_that_reload_reads_again(fabric, sm):
    config, plan = fabric.folder / "watch.conf", write_dump(fabric)
    config.write_text("# ours\r\npoll_interval=200ms\r\ntrapguard.down_after=100ms\r\n")
    fabric.sim.unplug(UPLINK)
    watch = fabric.start_watch(NODE, "--config", config)
    wait_status(watch, "OK")
    config.write_text(config.read_text() + f"plan={plan}\n")
    assert "plan" in watch.cli("reload").stdout
    wait_row(watch, UPLINK, causes=["down"])


def test_reload_follows_the_default_file_as_it_comes_and_goes(fabric, sm):
    watch = fabric.start_watch(NODE)
    config = watch.folder / "trapguard-watch.conf"
    assert "nothing changed" in watch.cli("reload").stdout
    config.write_text("flap_count=7\n")
    watch.cli("reload")
    assert watch.ask("status")[0]["options"]["flap_count"] == 7
    config.unlink()
    watch.cli("reload")
    assert watch.ask("status")[0]["options"]["flap_count"] == 3


def test_reload_needs_a_file_that_was_named(fabric, sm):
    config = fabric.folder / "watch.conf"
    config.write_text("flap_count=7\n")
    watch = fabric.start_watch(NODE, "--config", config)
    config.unlink()
    assert f"{config}: No such file" in watch.cli("reload", check=False).stderr
    assert watch.ask("status")[0]["options"]["flap_count"] == 7


@pytest.mark.parametrize("words, message", [("pol_interval=1m", "pol_interval"),
                                            ("plan=/no/such.csv", "/no/such.csv")])
def test_a_mistake_keeps_it_from_starting(words, message):
    result = offline("watch", "--options", words)
    assert result.returncode == 2 and message in result.stderr
