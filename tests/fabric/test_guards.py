# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The links that the policy must not disable, and the ways back for one that it did."""

from datetime import datetime

import pytest

from harness import fat_tree, wait_for
from steps import POLICY_ON, event, flood, raise_and_wait, switch_ports, wait_active, wait_disabled


def row(sm, port):
    return sm.ask("port", port=f"{port.node.name}/{port.number}")[0]


def wait_state(sm, port, state):
    return wait_for(lambda: (found := row(sm, port))["state"] == state and found,
                    lambda: f"{port} to be {state}: {row(sm, port)}")


def assert_held(fabric, sm, port, reason):
    flood(fabric, port, 251)
    assert reason in wait_state(sm, port, "held")["reason"]
    assert reason in sm.wait_log(event("held", port))[0]
    assert not fabric.port_info(port).disabled


def seconds(time):
    return datetime.fromisoformat(time).timestamp()


def states(sm):
    return sorted(item["state"] for item in sm.ask("ports"))


@pytest.mark.parametrize("end, reason", [(("leaf0", 1), "SM's own link"),
                                         (("host0-0", 1), "SM's own link"),
                                         (("leaf1", 0), "port 0")])
def test_what_stock_would_lose_is_held(fabric, end, reason):
    sm = fabric.start_sm(conf=POLICY_ON)
    assert_held(fabric, sm, fabric.port(*end), reason)


def test_an_sm_in_a_switch_may_lose_a_spare_link(fabric):
    sm = fabric.start_sm("leaf0", conf=POLICY_ON)
    port = fabric.port("leaf0", 8)
    flood(fabric, port, 251)
    wait_state(sm, port, "disabled")


def test_a_held_port_goes_on_reminding(fabric):
    sm = fabric.start_sm(conf=POLICY_ON, options={"report_interval": "100ms"})
    subscriber, port = fabric.subscriber("host2-0"), fabric.port("leaf0", 1)
    assert_held(fabric, sm, port, "SM's own link")
    wait_for(lambda: fabric.trap(port) or len(subscriber.reports(port)) >= 14, "reminders")
    assert len(sm.log.lines(event("held", port))) == 1


def test_of_uplinks_that_fail_together_one_is_kept(make_fabric):
    fabric = make_fabric(fat_tree(links=1), rmpp=True)
    sm = fabric.start_sm(conf=POLICY_ON)
    uplinks = [fabric.port("leaf1", 5), fabric.port("leaf1", 6)]
    raise_and_wait(fabric, [port.notice(129) for port in uplinks] * 250)
    fabric.raise_traps(port.notice(129) for port in uplinks)
    wait_for(lambda: states(sm) == ["disabled", "held"], lambda: f"one of each: {states(sm)}")
    held = next(item for item in sm.ask("ports") if item["state"] == "held")
    assert "last path" in held["reason"]
    sm.reconfigure()
    assert not fabric.port_info(fabric.port("leaf1", held["port"])).disabled


def test_a_disable_that_is_still_under_way_counts(make_fabric):
    fabric = make_fabric(fat_tree(links=1))
    sm = fabric.start_sm(conf={**POLICY_ON, "sweep_on_trap": False})
    first, second = fabric.port("leaf1", 5), fabric.port("leaf1", 6)
    sm.expect_errors(r"ERR 3113: .*\(PortInfo\)")
    fabric.sim.console('Error "spine0" 100 21')  # loses every PortInfo
    flood(fabric, first, 251)
    sm.wait_log(event("disabling", first))
    flood(fabric, second, 251)
    assert "last path" in wait_state(sm, second, "held")["reason"]
    assert row(sm, first)["state"] == "noisy"


@pytest.mark.parametrize("entry", ["leaf1/2", "LEAF1", "host1-1/1", "spine0/1,{lid}/2", "{guid}/2"])
def test_the_protect_list_covers_either_end(make_fabric, entry):
    scout = make_fabric()
    scout.start_sm()
    known = scout.port("leaf1", 2)
    guid = row(scout.sms[0], known)["guid"]

    fabric = make_fabric()
    sm = fabric.start_sm(conf=POLICY_ON, options={"protect": entry.format(lid=known.lid, guid=guid)})
    assert_held(fabric, sm, fabric.port("leaf1", 2), "protect list")
    other = fabric.port("leaf2", 2)
    flood(fabric, other, 251)
    wait_disabled(fabric, other)


def test_when_every_port_babbles_ten_are_disabled(make_fabric):
    fabric = make_fabric(fat_tree(hosts=8))
    sm = fabric.start_sm(conf=POLICY_ON)
    ports = [port for port in switch_ports(fabric)
             if port.node.name in ("leaf1", "leaf2") and port.number <= 7]  # eight would be suspect
    fabric.raise_traps([port.notice(131) for port in ports] * 251)
    wait_for(lambda: states(sm) == ["disabled"] * 10 + ["held"] * 4, lambda: str(states(sm)))
    assert sum(fabric.port_info(port).disabled for port in ports) == 10
    assert sm.ask("status")[0]["disables_left"] == 0


def test_both_ends_babbling_cost_one_disable(fabric):
    sm = fabric.start_sm(conf=POLICY_ON, options={"max_disables": 2})
    port = fabric.port("leaf1", 8)
    fabric.raise_traps([port.notice(129), fabric.peer(port).notice(130)] * 251)
    wait_for(lambda: states(sm) == ["disabled"] * 2, lambda: str(states(sm)))
    assert sm.ask("status")[0]["disables_left"] == 1
    assert len(sm.log.lines("trapguard: disabling")) == 1


def test_dry_run_rehearses_the_guards_too(make_fabric):
    fabric = make_fabric(fat_tree(links=1))
    sm = fabric.start_sm(conf=POLICY_ON, options={"dry_run": "yes", "max_disables": 2})
    first = fabric.port("leaf1", 5)
    assert_held(fabric, sm, first, "would be disabled")
    assert not fabric.port_info(fabric.peer(first)).disabled
    assert_held(fabric, sm, fabric.port("leaf1", 6), "last path")
    assert_held(fabric, sm, fabric.port("leaf2", 1), "would be disabled")
    assert_held(fabric, sm, fabric.port("leaf2", 2), "max_disables")


def test_a_port_enabled_with_ibportstate_is_no_longer_disabled(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 251)
    assert wait_state(sm, port, "disabled")["release_at"] is None
    fabric.run("host2-0", "ibportstate", port.lid, port.number, "enable")
    assert wait_state(sm, port, "quiet")["traps"]["129"] == 251
    sm.wait_log(event("enabled", port))


def test_automatic_release_doubles_on_relapse(fabric):
    sm = fabric.start_sm(conf=POLICY_ON, options={"auto_release": "300ms"})
    port = fabric.port("leaf1", 2)
    for cycle in (1, 2, 3):
        flood(fabric, port, 251)
        sm.wait_log(event("enabled", port), cycle)
        wait_active(fabric, port)

    times = {name: [seconds(item["time"]) for item in sm.ask("events") if item["event"] == name]
             for name in ("disabled", "release")}
    for cycle, (off, on) in enumerate(zip(times["disabled"], times["release"], strict=True)):
        assert on - off >= 0.3 * 2 ** cycle - 0.01


def test_the_ledger_accounts_for_every_trap(fabric):
    sm = fabric.start_sm(options={"report_interval": "1h", "report_timeout": "1m"})
    subscriber, port = fabric.subscriber("host2-0"), fabric.port("leaf1", 8)
    flood(fabric, port, 300)
    flood(fabric, port, 7, 131)
    flood(fabric, fabric.peer(port), 2, 130)
    raise_and_wait(fabric, [port.notice(129)] * 3, slid=fabric.port("leaf2").lid)
    subscriber.wait_reports(13)

    found = wait_for(lambda: (now := row(sm, port))["routed_around"] and now, "the routing")
    assert found["traps"] == {"129": 300, "130": 0, "131": 7}
    assert found["reported"] == found["reports_sent"] == {"129": 10, "130": 0, "131": 1}
    assert found["peer"]["traps"] == {"129": 0, "130": 2, "131": 0}
    assert found["first"] <= found["last"] and found["run"] == 307
    traps = sm.ask("status")[0]["traps"]
    assert (traps["received"], traps["reported"], traps["held_back"], traps["foreign"]) == (
        312, 13, 296, 3)
