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


def left(*lines, cut_off=(), went_down=()):
    return errors.unexpected("\n".join([*lines, ""]), [], errors.Losses(cut_off, went_down))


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


@pytest.mark.parametrize("pattern", ["ERR", "ERR 54", "ERR 1B..", "PerfMgr", "ERR 1000|ERR", ""])
def test_an_expected_error_needs_its_number(pattern):
    with pytest.raises(ValueError, match="whole number"):
        errors.unexpected("", ["ERR 1000", pattern], errors.Losses((), ()))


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


def test_nor_does_a_link_that_went_before_its_far_end_was_known(fabric):
    """A silent host leaves OpenSM as a link does that goes between PortInfo and NodeInfo."""
    sm = fabric.start_sm(plugins=(), conf={"sweep_interval": 1})
    sm.expect_errors(r"ERR 3113: .*IB_TIMEOUT")
    fabric.sim.silence("host1-1")
    fabric.sim.unplug(("leaf1", 2))
    fabric.sim.plug(("leaf1", 2), ("host1-1", 1))
    sm.wait_log(r"ERR 3315: .*\(leaf1\) port 2\.")
    assert fabric.sim.went_down() == {("leaf1", 2), ("host1-1", 1)}


def test_an_unknown_far_end_counts_on_any_other_link():
    unknown = ("0x01 -> state_mgr_light_sweep_start: ERR 3315: Unknown remote side for node "
               "0x0002c90000200003 (leaf3) port 5. Adding to light sweep sampling list")
    assert left(unknown, went_down=[("leaf3", 5)]) == []
    assert left(unknown, went_down=[("leaf3", 6), ("leaf2", 5)]) == [unknown]


def test_a_stale_table_counts_unless_its_sweep_lost_a_block():
    lost = ("0x01 -> sm_mad_ctrl_send_err_cb: ERR 3113: MAD completed in error (IB_TIMEOUT): "
            "SubnSet(LinearForwardingTable), attr_mod 0x0, TID 0x1234")
    stale = "0x01 -> ERR 331D: LFT of switch 0x0002c90000200001 (leaf1) is not up to date"
    assert left(stale) == [stale]
    assert left(lost, stale) == [lost]
    assert left(lost, stale, cut_off=[0x1234]) == []
    assert left(lost, "0x02 -> SUBNET UP", stale, cut_off=[0x1234]) == [stale]
    assert left(lost.replace("Linear", "Multicast"), stale, cut_off=[0x1234]) == [stale]


def test_a_refused_set_counts_unless_opensm_was_activating_a_link():
    refusal = "0x01 -> log_rcv_cb_error: ERR 3111: Received MAD with error status = 0x1C"
    activating = ("0x02 -> pi_rcv_process_set: Received error status 0x1c for SetResp() during "
                  "ACTIVE transition")
    arming = "0x01 -> pi_rcv_process_set: ERR 0F10: Received error status for SetResp()"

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
