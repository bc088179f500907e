# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Another event plugin may take its time over our traps, also while OpenSM exits."""

import contextlib
import fcntl
import signal

import pytest

from harness import Log
from links import row
from steps import flood

PORT = "leaf1", 2

either_order = pytest.mark.parametrize(
    "plugins", [("trapguard", "recorder"), ("recorder", "trapguard")], ids="-then-".join)


@contextlib.contextmanager
def blocked_in_report(fabric, sm):
    """Keeps the recorder inside report(), for the first trap of PORT."""
    record = Log(sm.folder / "recorder.log")
    with record.path.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        fabric.send_trap(fabric.port(*PORT).notice(), fabric.probe.sm_lid)
        record.wait("^blocked")
        yield record


def test_a_plugin_that_blocks_holds_up_neither_traps_nor_the_socket(fabric):
    sm = fabric.start_sm(plugins=("trapguard", "recorder"))
    port = fabric.port(*PORT)
    with blocked_in_report(fabric, sm) as record:
        flood(fabric, port, 5)
        assert sm.ask("status")[0]["traps"]["received"] == 6
        assert [item["traps"]["129"] for item in sm.ask("ports")] == [6]
        sm.ask("mute", port="leaf2/2", seconds=600)
        assert row(sm, ("leaf2", 2))["muted_until"]
        assert sm.ask("subscribers") == [] and sm.cli("reload").stdout == "nothing changed\n"
        assert not record.lines("^unblocked")
    record.wait("^trap 129 ", 6)


@either_order
def test_a_plugin_is_not_deleted_while_it_is_being_called(fabric, plugins):
    sm = fabric.start_sm(plugins=plugins)
    port, sm_lid = fabric.port(*PORT), fabric.probe.sm_lid
    with blocked_in_report(fabric, sm) as record:
        for _ in range(5):  # more calls are owed
            fabric.send_trap(port.notice(), sm_lid)
        sm.send_signal(signal.SIGTERM)
        # Nothing shows that OpenSM has gone as far as it can. It takes some 10 ms to get there.
        with pytest.raises(TimeoutError):
            record.wait("^deleted", timeout=0.5)
    sm.stopped = True
    assert sm.wait() == 0
    assert record.lines("^(unblocked|deleted)") == ["unblocked", "deleted"]
    assert record.lines()[-1] == "deleted"
