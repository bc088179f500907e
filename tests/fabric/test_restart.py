# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What OpenSM was doing and what it knew outlast it, whenever and however it ends."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from links import (EARLY_TRAP, HOUR, answer_until, babble, disable, disables_left, enables, events,
                   name, row, sweep, wait_event, wait_off, wait_row)
from steps import POLICY_ON, drain, flood, wait_active

HOST, PORT, OTHER = ("host1-1", 1), ("leaf1", 2), ("leaf2", 2)
NO_SWEEPS = {**POLICY_ON, "sweep_on_trap": False}

pytestmark = pytest.mark.expect_errors(EARLY_TRAP)
either_signal = pytest.mark.parametrize("kill", [False, True], ids=["SIGTERM", "kill-9"])


def restart(fabric, sm, kill):
    """The answers that were kept back are lost."""
    if kill:
        sm.kill()
    sm.close()
    fabric.sim.delay(0, "leaf1")
    return fabric.restart_sm(sm)


def seconds(time):
    return datetime.fromisoformat(time).timestamp()


@either_signal
@pytest.mark.parametrize("by", ["order", "policy"])
def test_a_disable_whose_answer_never_came_is_listed(fabric, kill, by):
    sm = fabric.start_sm(conf=NO_SWEEPS)
    port = fabric.port(*PORT)
    flood(fabric, port, 250)
    sweep(sm)
    fabric.sim.delay(HOUR, "leaf1")
    if by == "order":
        sm.ask("disable", port=name(PORT))
    else:
        flood(fabric, port, 1)
    answer_until(fabric, sm, "leaf1", lambda: fabric.sim.port_state(PORT).disabled)

    sm = restart(fabric, sm, kill)
    assert wait_row(sm, PORT, state="disabled")["service"]["ordered"] == (by == "order")
    wait_off(fabric, sm, PORT)
    assert disables_left(sm) == (9 if by == "policy" else 10)
    sm.cli("release", name(HOST))
    wait_off(fabric, sm)


@either_signal
def test_an_order_that_was_taken_is_carried_out(fabric, kill):
    sm = fabric.start_sm(conf=NO_SWEEPS)
    fabric.sim.delay(HOUR, "leaf1")
    sm.ask("disable", port=name(PORT), note="ticket 7")
    sm = restart(fabric, sm, kill)
    assert "ticket 7" in wait_row(sm, PORT, state="disabled")["reason"]
    wait_off(fabric, sm, PORT)


@pytest.mark.parametrize("sent", [False, True], ids=["unsent", "unanswered"])
def test_a_release_that_was_taken_is_carried_out(fabric, sent):
    sm = fabric.start_sm(conf=NO_SWEEPS)
    disable(sm, PORT)
    fabric.sim.delay(HOUR, "leaf1")
    sm.ask("release", port=name(PORT))
    if sent:
        answer_until(fabric, sm, "leaf1", lambda: enables(fabric, PORT))
    sm = restart(fabric, sm, kill=True)
    wait_off(fabric, sm)
    assert [one.result for one in enables(fabric, PORT)] == ["accepted"]


@either_signal
def test_a_mute_is_kept(fabric, kill):
    sm = fabric.start_sm()
    sm.ask("mute", port=name(PORT), seconds=600, note="ticket 7")
    sm.ask("mute", port=name(OTHER), seconds=600)
    sm.ask("mute", port=name(OTHER), seconds=0)
    before = row(sm, PORT)
    sm = restart(fabric, sm, kill)

    subscriber = fabric.subscriber("host2-0")
    muted, unmuted = [fabric.port(*PORT), fabric.port(*HOST)], fabric.port(*OTHER)
    fabric.raise_traps(port.notice() for port in (*muted, unmuted))
    drain(fabric, subscriber)
    assert [len(subscriber.reports(port)) for port in (*muted, unmuted)] == [0, 0, 1]
    after = row(sm, PORT)
    assert seconds(after["muted_until"]) == pytest.approx(seconds(before["muted_until"]), abs=0.1)
    assert after["mute_note"]["text"] == "ticket 7"


@either_signal
def test_the_disables_of_this_hour_are_kept_after_their_release(fabric, kill):
    sm = fabric.start_sm(conf=POLICY_ON, options={"max_disables": 1})
    babble(fabric, sm, PORT)
    sm.cli("release", name(PORT))
    sm = restart(fabric, sm, kill)
    assert disables_left(sm) == 0
    flood(fabric, fabric.port(*OTHER), 251)
    assert "max_disables" in wait_row(sm, OTHER, state="held")["reason"]
    wait_off(fabric, sm)


@either_signal
def test_a_relapse_after_a_restart_doubles_the_wait(fabric, kill):
    sm = fabric.start_sm(conf=POLICY_ON, options={"auto_release": "100ms"})
    flood(fabric, fabric.port(*PORT), 251)
    wait_event(sm, "enabled")
    wait_active(fabric, PORT)
    sm.ask("mute", port=name(OTHER), seconds=0)  # answered once all before it is stored
    sm.set_options(auto_release="1h")
    sm = restart(fabric, sm, kill)
    babble(fabric, sm, PORT)
    off = row(sm, PORT)
    assert seconds(off["release_at"]) - seconds(off["since"]) == pytest.approx(2 * 3600, abs=60)


def test_a_link_is_disabled_although_the_state_file_cannot_be_written(fabric):
    (fabric.folder / "file").touch()
    sm = fabric.start_sm(conf=POLICY_ON, options={"state_file": fabric.folder / "file" / "state"})
    babble(fabric, sm, PORT)
    sm.cli("disable", name(OTHER))
    wait_off(fabric, sm, PORT, OTHER)
    assert any("state_file" in item["detail"] for item in events(sm, "error"))


def test_a_file_of_format_1_is_kept_when_it_is_first_rewritten(fabric):
    path, sample = fabric.folder / "state", Path(__file__).parent / "data" / "format-1.state"
    path.write_bytes(sample.read_bytes())
    sm = fabric.start_sm(options={"state_file": path})
    disable(sm, PORT)
    header = json.loads(path.read_text().partition("\n")[0])
    assert (header["version"], header["links"]) == (2, 3)
    sm = fabric.restart_sm(sm)
    disable(sm, OTHER)
    assert path.with_suffix(".format-1").read_bytes() == sample.read_bytes()
