# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What the strict simulator's nodes refuse, hide, delay and resend."""

import re
import signal
import time

import pytest

from harness import Mad, Topology, fat_tree, mad, wait_for
from steps import flood

HOUR = 3_600_000
KEY = 0x1122334455667788
INVALID_VALUE = 0x1C


def keyed(fabric, level, **conf):
    return fabric.start_sm(plugins=(), conf={"m_key": hex(KEY), "m_key_protection_level": level,
                                             **conf})


def smpquery(fabric, *argv):
    """The fields of a PortInfo. There are none if the port does not answer."""
    result = fabric.run("", "smpquery", "-K", "portinfo", *argv, check=False)
    return dict(re.findall(r"^(\w+):\.*(.*)$", result.stdout, re.MULTILINE))


def set_port(fabric, port, changes, m_key=0):
    """Sets the port as it is, but for some bytes."""
    get = Mad.smp(mad.GET, mad.PORT_INFO, port.number, m_key=fabric.m_key)
    info = bytearray(fabric.probe.call(get, port.lid).data)
    for offset, value in {32: 0, 33: 0, **changes}.items():
        info[offset] = value
    return fabric.probe.call(Mad.smp(mad.SET, mad.PORT_INFO, port.number, bytes(info), m_key),
                             port.lid)


def test_reserved_values_are_refused_and_change_nothing(fabric):
    fabric.start_sm(plugins=(), conf={"qos": True, "lmc": 1})
    assert not any(one.refused for end in fabric.topology.peers
                   for one in fabric.sim.port_sets(end))
    port = fabric.port("leaf1", 2)
    before = smpquery(fabric, port.lid, port.number)
    disable = {33: mad.DISABLED << 4}
    for name, changes in {
            "MTU 0": {36: 0, **disable}, "MTU 6": {36: 0x60, **disable},
            "physical state LinkUp": {33: mad.LINK_UP << 4}, "default state 3": {33: 3},
            "state Init": {32: mad.INIT}, "Active to Armed": {32: mad.ARMED}, "state 5": {32: 5},
            "width 32": {29: 32}, "speed 8": {35: 8}, "lanes 6": {43: 0x60, **disable},
            "a multicast LID": {16: 0xC0}}.items():
        assert set_port(fabric, port, changes).status == INVALID_VALUE, name
        assert fabric.sim.port_sets(port)[-1].result == "invalid", name
    assert smpquery(fabric, port.lid, port.number) == before

    assert set_port(fabric, port, {36: 0x20}).status == 0
    assert smpquery(fabric, port.lid, port.number)["NeighborMTU"] == "512"
    assert fabric.sim.port_sets(port)[-1].data[36] == 0x20


@pytest.mark.parametrize("level, read", [(0, KEY), (1, 0), (2, None), (3, None)])
def test_a_get_without_the_key_reads_what_the_level_allows(fabric, level, read):
    keyed(fabric, level)
    for port in fabric.port("leaf1", 0), fabric.port("host1-0"):
        info = smpquery(fabric, port.lid, port.number)
        assert (int(info["Mkey"], 0) if info else None) == read
        info = smpquery(fabric, "-y", KEY, port.lid, port.number)
        assert (int(info["Mkey"], 0), int(info["ProtectBits"])) == (KEY, level)
        assert (int(info["MkeyViolations"]) > 0) == (read is None)


def test_a_set_needs_the_key(fabric):
    sm = keyed(fabric, 0)
    port = fabric.port("leaf1", 2)
    assert fabric.run("", "ibportstate", port.lid, 2, "disable", check=False).returncode
    assert fabric.sim.port_state(port).active
    assert fabric.sim.port_sets(port)[-1].result == "bad-key"
    assert int(smpquery(fabric, port.lid, 0)["MkeyViolations"]) > 0

    fabric.run("", "ibportstate", "-y", KEY, port.lid, 2, "disable")
    sm.wait_log("Removed port with GUID.* of node:host1-1")


def test_the_key_can_be_read_once_its_lease_has_run_out(fabric):
    sm = keyed(fabric, 2, m_key_lease_period=1)
    leaf = fabric.node("leaf1")
    sm.kill()
    assert not smpquery(fabric, leaf.lid, 0)
    assert int(wait_for(lambda: smpquery(fabric, leaf.lid, 0), "the lease")["Mkey"], 0) == KEY


def test_extended_speeds_need_bit_31(make_fabric):
    fabric = make_fabric(Topology("extspeed=3\n" + fat_tree().text))
    fabric.start_sm(plugins=())
    lid = fabric.node("leaf1").lid
    assert smpquery(fabric, lid, 2)["LinkSpeedExtActive"] == "No Extended Speed"
    assert smpquery(fabric, "-x", lid, 2)["LinkSpeedExtActive"] == "25.78125 Gbps"


def test_answers_wait_for_the_delay_of_their_node(fabric):
    fabric.start_sm(plugins=())
    slow, other = fabric.port("leaf1", 2), fabric.port("leaf2", 2)
    fabric.sim.delay(HOUR, "leaf1")
    fabric.sim.start_capture()
    query = fabric.spawn("", "smpquery", "-t", HOUR, "nodedesc", slow.lid)
    wait_for(fabric.sim.captured, "the request")
    assert fabric.port_info(other).state == mad.ACTIVE
    assert query.poll() is None
    fabric.sim.delay(0, "leaf1")
    assert query.wait() == 0 and query.stdout.text().endswith("leaf1\n")

    fabric.sim.delay(50)
    start = time.monotonic()
    fabric.port_info(other)
    assert time.monotonic() - start >= 0.05


def test_a_silent_node_acts_and_does_not_answer(fabric):
    sm = fabric.start_sm(plugins=())
    port = fabric.port("leaf1", 2)
    info = bytearray(fabric.probe.call(Mad.smp(mad.GET, mad.PORT_INFO, 2), port.lid).data)
    sm.close()
    info[32:34] = 0, mad.DISABLED << 4
    fabric.sim.silence("leaf1")
    assert not smpquery(fabric, port.lid, 2)
    with pytest.raises(ConnectionError):
        fabric.probe.call(Mad.smp(mad.SET, mad.PORT_INFO, 2, bytes(info)), port.lid)
    fabric.sim.silence("leaf1", on=False)
    assert smpquery(fabric, port.lid, 2)["PhysLinkState"] == "Disabled"


def test_a_trap_from_the_port_of_the_sm_can_have_slid_0(fabric):
    sm = fabric.start_sm(plugins=(), conf={"log_flags": "0x0b", "sweep_on_trap": False})
    own = fabric.port("host0-0")
    flood(fabric, own, 1)
    fabric.sim.zero_slid()
    flood(fabric, fabric.port("leaf1", 2), 1)
    assert not sm.log.lines("SLID=0 Trap")
    sm.expect_errors("ERR 7504", "ERR 3809")  # it looks the port up by the LID that is still 0
    flood(fabric, own, 1)
    assert len(sm.log.lines("Received SLID=0 Trap. Using local LID")) == 1


def test_a_trap_is_resent_until_a_repress_has_its_tid_and_the_key(fabric):
    sm = keyed(fabric, 2)
    port, sm_lid = fabric.port("leaf1", 2), fabric.probe.sm_lid
    sm.kill()
    fabric.sim.resend_traps(5)
    fabric.sim.start_capture()
    fabric.send_trap(port.notice(), sm_lid, tid=7)
    wait_for(lambda: sum(one.method == mad.TRAP for one in fabric.sim.captured()) > 3, "resends")

    for tid, key, unrepressed, violations in (8, KEY, 1, 0), (7, 1, 1, 1), (7, KEY, 0, 1):
        fabric.send_repress(port.lid, tid, key)
        fabric.port_info(port)  # it follows the repress
        state = fabric.sim.port_state(port)
        assert (state.unrepressed, state.key_violations) == (unrepressed, violations)


def test_a_lost_trap_128_is_resent_until_opensm_has_it(fabric):
    sm = fabric.start_sm(plugins=())
    leaf = fabric.port("leaf1", 2)
    fabric.sim.resend_traps(20)
    fabric.sim.console('Error "host0-0" 100')
    fabric.sim.unplug(leaf)
    assert fabric.sim.port_state(leaf).unrepressed == 1
    fabric.sim.console('Error "host0-0" 0')
    sm.wait_log("Removed port with GUID.* of node:host1-1")
    wait_for(lambda: not fabric.sim.port_state(leaf).unrepressed, "the repress")


def test_an_sm_gets_the_repress_for_its_own_trap(fabric):
    # Without time-outs, a standby that had no answer to its trap 144 would never end a sweep.
    old = fabric.start_sm(plugins=(), conf={"sm_priority": 1, "sweep_on_trap": False})
    new = fabric.start_sm("host2-0", plugins=(), conf={"sm_priority": 0}, wait=False)
    new.wait_standby()
    new.send_conf(sm_priority=9)
    wait_for(lambda: any(line for line in old.log.lines("num:144") if "TID:0x0000000000000000"
                         not in line), "the standby's trap")
    old.send_conf()
    new.wait_master()


def test_a_flood_at_a_stopped_sm_holds_up_nobody(fabric):
    sm = fabric.start_sm()
    port, sm_lid = fabric.port("leaf1", 2), fabric.probe.sm_lid
    sm.freeze()
    for _ in range(5000):
        fabric.send_trap(port.notice(), sm_lid)
    assert fabric.port_info(port).state == mad.ACTIVE
    sm.send_signal(signal.SIGCONT)
    wait_for(lambda: fabric.sim.repress_count(port.lid) == 5000, "a repress for each")
