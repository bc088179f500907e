# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The harness fails a test for the ERR lines of opensm.log that it does not expect."""

import pytest

from harness import Fabric, Log, errors


def lose_a_question(fabric, lose):
    """Stock OpenSM asks every switch for its SwitchInfo after a port's first trap."""
    sm = fabric.start_sm(plugins=())
    port = fabric.port("leaf0", 2)
    lose()
    fabric.trap(port)
    sm.wait_log(r"ERR 3113: .*SubnGet\(SwitchInfo\)")
    return sm


def test_an_error_fails_the_test_even_after_a_restart():
    with pytest.raises(AssertionError, match="unexpected errors in opensm.log:\n.*ERR 3113"):
        with Fabric() as fabric:
            sm = lose_a_question(fabric, lambda: fabric.sim.silence("leaf2"))
            sm.expect_errors("ERR 1000")
            sm.kill()
            fabric.sim.silence("leaf2", on=False)
            fabric.restart_sm(sm)


def test_an_expected_error_does_not(fabric):
    sm = lose_a_question(fabric, lambda: fabric.sim.silence("leaf2"))
    sm.expect_errors("ERR 1000", r"ERR 3113: .*SubnGet")


def test_nor_does_an_smp_that_met_a_link_that_was_down(fabric):
    def cut_off_a_spine():
        """All its cables, as OpenSM may have discovered it by any."""
        for end in [end for end in fabric.topology.peers if end[0] == "spine0"]:
            fabric.sim.unplug(end, quiet=True)

    sm = lose_a_question(fabric, cut_off_a_spine)
    assert fabric.sim.cut_off(sm.pid)


def test_nor_does_a_question_to_an_sm_that_has_left(fabric):
    """A listener poses as an SM, and may leave between a sweep's PortInfo and its SMInfo."""
    leaving = fabric.start_sm(plugins=(), conf={"sm_priority": 9})
    asking = fabric.start_sm("host1-0", plugins=(), wait=False)
    asking.wait_standby()
    assert not fabric.sim.cut_off(asking.pid)
    leaving.close()
    asking.wait_log(errors.MASTER_GONE)
    assert fabric.sim.cut_off(asking.pid)


def test_a_refused_set_counts_unless_opensm_was_activating_a_link():
    refusal = "0x01 -> log_rcv_cb_error: ERR 3111: Received MAD with error status = 0x1C"
    activating = ("0x02 -> pi_rcv_process_set: Received error status 0x1c for SetResp() during "
                  "ACTIVE transition")
    arming = "0x01 -> pi_rcv_process_set: ERR 0F10: Received error status for SetResp()"

    def left(*lines):
        return errors.unexpected("\n".join([*lines, ""]), [], [])

    assert left(refusal) == [refusal]
    assert left(refusal, activating) == []
    assert left(refusal, activating, refusal) == [refusal, refusal]
    assert left(refusal, arming) == [arming]


def test_a_subscribers_address_does_not_depend_on_the_heap(fabric):
    """If it does, OpenSM now and then takes the subscriber for a stranger, with ERR 4307."""
    dirty_heap = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165"}
    sm = fabric.start_sm(plugins=(), conf={"sa_db_dump": "TRUE"}, env=dirty_heap)
    fabric.subscriber("host2-0")
    sm.reconfigure()
    dump = Log(sm.folder / "opensm-sa.dump")
    dump.wait("^InformInfo Record.* pkey_ix=0x.... ")
    assert "pkey_ix=0x0000 " in dump.text()
