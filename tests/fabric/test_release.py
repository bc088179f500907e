# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A release ends when the port itself says that it is on, and changes nothing else."""

import pytest

from harness import Mad, Topology, fat_tree, mad, wait_for
from links import (HOUR, answer_until, disable, enables, end_of, events, listed_off, name, row,
                   sweep, wait_event, wait_off, wait_row)
from steps import ibportstate, wait_active

HOST, PORT = ("host1-1", 1), ("leaf1", 2)
# Of one cable. The first is nearer the SM.
SPINE_END, LEAF_END = ("spine0", 2), ("leaf1", 5)
ONE_UPLINK, TWO_UPLINKS = fat_tree(spines=1, links=1), fat_tree(links=1)

SMP_FAILED = "ERR 3113"


def send_leaf_away(fabric, sm):
    fabric.sim.unplug(LEAF_END)
    sweep(sm)


def refusal(sm, end):
    result = sm.cli("release", name(end), check=False, env={"TRAPGUARD_TIMEOUT": "5s"})
    assert result.returncode == 1, result.stdout
    return result.stderr


def port_info(fabric, port):
    """With the extended speeds."""
    get = Mad.smp(mad.GET, mad.PORT_INFO, 1 << 31 | port.number, m_key=fabric.m_key)
    return bytearray(fabric.probe.call(get, port.lid).data)


def is_asked_for(fabric, attribute, route):
    """By a directed route, which begins at byte 128 of the SMP."""
    return any(one.attribute == attribute and one.body[105:].startswith(bytes([*route, 0]))
               for one in fabric.sim.captured())


def test_a_switch_that_is_rediscovered_slowly_keeps_its_record(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm()
    witness = fabric.port("leaf2", 2)
    disable(sm, PORT)
    disable(sm, ("leaf2", 2))
    send_leaf_away(fabric, sm)
    fabric.sim.delay(HOUR, "leaf1")
    fabric.sim.plug(LEAF_END, SPINE_END)
    fabric.sim.start_capture()
    # OpenSM knows the switch again, and until it is answered has a PortInfo of zeros for the port.
    answer_until(fabric, sm, "leaf1", lambda: is_asked_for(fabric, mad.SWITCH_INFO, [1, 5, 2]))
    ibportstate(fabric, witness, "enable")
    wait_event(sm, "enabled")  # so the plugin has looked at its disabled links since
    assert [end_of(item) for item in sm.ask("ports") if item["state"] == "disabled"] == [PORT]

    fabric.sim.delay(0, "leaf1")
    wait_active(fabric, LEAF_END)
    assert [item["name"] for item in events(sm, "enabled", "reset", "closed")] == ["leaf2"]
    wait_off(fabric, sm, PORT)


@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
def test_a_release_waits_for_a_switch_that_is_away(make_fabric, restart):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm()
    disable(sm, PORT)
    send_leaf_away(fabric, sm)
    sm.ask("release", port=name(PORT))
    if restart:
        sm = fabric.restart_sm(sm, kill=True)
    assert [item["state"] for item in sm.ask("ports")] == ["disabled"]
    assert "left the subnet" in wait_for(lambda: row(sm, PORT)["failure"], "a failure")
    assert row(sm, PORT)["pending"] == "release"

    fabric.sim.plug(LEAF_END, SPINE_END)
    wait_active(fabric, PORT)
    wait_row(sm, PORT, state="quiet", pending=None, failure=None)


def test_the_command_fails_while_the_switch_is_away(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm()
    disable(sm, PORT)
    send_leaf_away(fabric, sm)
    assert "left the subnet" in refusal(sm, PORT)


@pytest.mark.expect_errors(SMP_FAILED)
def test_a_release_waits_for_a_switch_that_is_silent(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm(conf={"sweep_on_trap": False})
    disable(sm, PORT)
    fabric.sim.silence("leaf1")
    start = sm.log.size()
    sm.ask("release", port=name(PORT))
    sm.wait_log(SMP_FAILED, since=start)
    wait_row(sm, PORT, state="disabled", pending="release")
    fabric.sim.silence("leaf1", on=False)
    wait_off(fabric, sm)
    assert len(enables(fabric, PORT)) == 1


def test_a_disable_takes_back_a_release_that_waits(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm()
    disable(sm, PORT)
    send_leaf_away(fabric, sm)
    sm.ask("release", port=name(PORT))
    sm.ask("disable", port=name(PORT))
    fabric.sim.plug(LEAF_END, SPINE_END)
    wait_active(fabric, LEAF_END)
    sweep(sm)
    wait_row(sm, PORT, state="disabled", pending=None, failure=None)
    assert not enables(fabric, PORT)


def test_only_a_port_that_has_left_can_be_forgotten(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm()
    present = "leaf2", 2
    disable(sm, PORT)
    disable(sm, present)
    send_leaf_away(fabric, sm)
    for end in PORT, present:
        sm.ask("release", port=name(end), forget=True)
    wait_active(fabric, present)
    assert not listed_off(sm)

    sm = fabric.restart_sm(sm, kill=True)
    fabric.sim.plug(LEAF_END, SPINE_END)
    wait_active(fabric, LEAF_END)
    sweep(sm)
    wait_row(sm, PORT, unexplained=True)
    assert fabric.sim.port_state(PORT).disabled
    sm.cli("release", name(PORT))
    wait_active(fabric, PORT)


@pytest.mark.parametrize("preamble, conf", [
    ("", {}), ("", {"m_key": "0x1234", "m_key_protection_level": 3}),
    ("extspeed=3\n", {"qos": True, "max_op_vls": 2})], ids=["plain", "m_key", "extended-speeds"])
def test_a_release_after_a_restart_changes_only_the_physical_state(make_fabric, preamble, conf):
    fabric = make_fabric(Topology(preamble + TWO_UPLINKS.text, TWO_UPLINKS.peers))
    sm = fabric.start_sm(conf=conf)
    port = fabric.port(*PORT)
    expected = port_info(fabric, port)
    disable(sm, PORT)
    sm = fabric.restart_sm(sm)
    fabric.sim.set_training_time(HOUR)
    sm.ask("release", port=name(PORT))
    [sent] = wait_for(lambda: enables(fabric, PORT), "a Set")
    assert sent.result == "accepted"
    assert sent.modifier == 1 << 31 | port.number

    expected[32] = expected[32] & 0xF0 | mad.DOWN
    expected[33] = expected[33] & 0x0F | mad.POLLING << 4
    assert port_info(fabric, port) == expected
    assert fabric.sim.port_state(PORT).key_violations == 0
    fabric.sim.set_training_time(0)
    wait_active(fabric, PORT)


@pytest.mark.parametrize("ends", [(PORT, HOST), (SPINE_END, LEAF_END)], ids=["host", "switch"])
def test_a_link_that_trains_is_left_to_train(make_fabric, ends):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm()
    disable(sm, ends[0])
    fabric.sim.set_training_time(HOUR)
    for end in ends[0], *ends:
        sm.cli("release", "--force", name(end))
        sweep(sm)
    assert [len(enables(fabric, end)) for end in ends] == [1, 0]
    state = fabric.sim.port_state(ends[0])
    assert state.training and not state.restarts
    assert not listed_off(sm)


@pytest.mark.parametrize("off", [[SPINE_END], [LEAF_END], [SPINE_END, LEAF_END]],
                         ids=["other-end", "named-end", "both-ends"])
def test_a_link_with_no_record_is_enabled_wherever_it_is_off(make_fabric, off):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm()
    for port in [fabric.port(*end) for end in off]:
        ibportstate(fabric, port, "disable")
    sweep(sm)
    sm.cli("release", name(LEAF_END))
    assert not any(fabric.sim.port_state(end).disabled for end in off)
    wait_active(fabric, LEAF_END)
    wait_off(fabric, sm)


def test_a_release_enables_the_end_that_somebody_else_disabled_too(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm()
    disable(sm, LEAF_END)
    ibportstate(fabric, fabric.port(*LEAF_END), "disable")
    sm.cli("release", name(SPINE_END))
    assert not fabric.sim.port_state(LEAF_END).disabled
    wait_active(fabric, LEAF_END)


def test_the_far_end_is_released_after_the_state_file_was_lost(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    path = fabric.folder / "state"
    sm = fabric.start_sm(options={"state_file": path})
    host = f"{fabric.node(HOST[0]).port_guid:#018x}/1"
    disable(sm, LEAF_END)
    disable(sm, HOST)
    sm.close()
    path.unlink()
    sm = fabric.restart_sm(sm)
    sm.cli("release", name(LEAF_END))
    assert not fabric.sim.port_state(SPINE_END).disabled
    wait_active(fabric, LEAF_END)
    sm.cli("release", host)
    wait_active(fabric, HOST)


def test_a_link_that_is_off_beyond_reach_is_not_called_released(make_fabric):
    fabric = make_fabric(ONE_UPLINK)
    sm = fabric.start_sm()
    ibportstate(fabric, fabric.port(*LEAF_END), "disable")
    sweep(sm)
    assert "cannot be reached" in refusal(sm, SPINE_END)
    assert not enables(fabric, SPINE_END)


def test_a_link_whose_other_end_was_never_seen_is_not_called_released(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    fabric.run("spine0", "ibportstate", "-D", 0, 2, "disable")
    sm = fabric.start_sm()
    assert "cannot be reached" in refusal(sm, LEAF_END)
    sm.cli("release", name(SPINE_END))
    wait_active(fabric, LEAF_END)


def test_a_link_that_is_up_gets_no_set(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm()
    for end in HOST, LEAF_END:
        assert "not disabled" in sm.cli("release", name(end)).stdout
    for end in HOST, PORT, LEAF_END, SPINE_END:
        assert not enables(fabric, end) and not fabric.sim.port_state(end).link_downed


@pytest.mark.expect_errors(SMP_FAILED)
def test_a_release_finds_a_way_round_a_silent_switch(make_fabric):
    fabric = make_fabric(TWO_UPLINKS)
    sm = fabric.start_sm(conf={"sweep_on_trap": False})
    disable(sm, PORT)
    fabric.sim.silence("spine0")
    sm.ask("release", port=name(PORT))
    wait_off(fabric, sm)
