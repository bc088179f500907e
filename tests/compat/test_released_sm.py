# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""An SM with each released plugin beside one with today's. `make check-released` builds them."""

import json

import pytest

from copies import lasting, wait_copy
from harness import Fabric, InformInfo, wait_for
from harness.errors import MASTER_GONE
from harness.paths import BUILDDIR
from links import (babble, disable, disables_left, flap, name, really_off, row, sweep, wait_event,
                   wait_off, wait_row)
from release import RELEASES
from steps import POLICY_ON, wait_active

ON = {"inband": "yes"}
LINK = ("leaf1", 5)
BABBLER, MUTED, DRAINED, FLAPPING = ("leaf1", 1), ("leaf1", 3), ("leaf0", 6), ("leaf2", 7)


@pytest.fixture
def fabric():
    with Fabric(rmpp=True) as made:
        made.expect_errors(MASTER_GONE)
        yield made


def start_both(fabric, release, old):
    """The master and the standby, of which that with the index `old` has the released plugin."""
    env = {"LD_LIBRARY_PATH": str(BUILDDIR / "released" / str(release) / "plugin" / ".libs")}
    master = fabric.start_sm(options=ON, conf={"sm_priority": 10, **POLICY_ON},
                             env=env if old == 0 else None)
    standby = fabric.start_sm("host2-3", options=ON, conf={"sm_priority": 1, **POLICY_ON},
                              env=env if old == 1 else None, wait=False)
    standby.wait_standby()
    assert (master, standby)[old].ask("status")[0]["plugin_version"] == str(release)
    return master, standby


@pytest.mark.parametrize("release", RELEASES[1:], ids=str)
@pytest.mark.parametrize("old", [0, 1], ids=["standbys-first", "master-first"])
def test_an_upgrade_loses_no_record(fabric, release, old):
    master, standby = start_both(fabric, release, old)
    ends = BABBLER, LINK, MUTED, DRAINED, FLAPPING
    babble(fabric, master, BABBLER)
    disable(master, LINK, note="ticket 7")
    master.cli("mute", name(MUTED), "1h", "--note", "known")
    master.cli("drain", name(DRAINED), "--note", "to be moved")
    flap(fabric, master, FLAPPING, 3)
    wait_row(master, FLAPPING, causes=["flapping"], routed_around=True)
    before, budget = [lasting(row(master, end)) for end in ends], disables_left(master)
    off = really_off(fabric)
    wait_copy(standby)
    master.kill()

    assert "with a copy" in wait_event(standby, "master")["detail"]
    sweep(standby)
    for end in DRAINED, FLAPPING:
        wait_row(standby, end, routed_around=True)
    assert [lasting(row(standby, end)) for end in ends] == before
    assert disables_left(standby) == budget
    wait_off(fabric, standby, *off)


@pytest.mark.parametrize("release", RELEASES[1:], ids=str)
def test_the_command_works_until_opensm_is_restarted(fabric, release):
    master, _ = start_both(fabric, release, 0)
    several = master.cli("mute", name(MUTED), name(LINK), "1h", check=False)
    assert several.returncode == 1 and several.stderr.count("restart OpenSM") == 1
    for end in MUTED, LINK:
        master.cli("mute", name(end), "1h")
    assert json.loads(master.cli("status", "--json").stdout)["cables"]["muted"] == 2
    assert len(json.loads(master.cli("ports", "--json").stdout)["ports"]) == 2
    assert json.loads(master.cli("drain", "--dry-run", "--json", name(DRAINED)).stdout)["links"] == 1
    fabric.subscriber("host0-1", InformInfo(129))
    wait_for(lambda: "host0-1" in master.cli("subscribers").stdout, "the subscriber")


@pytest.mark.parametrize("release", RELEASES[:1], ids=str)
def test_the_command_asks_for_a_restart(fabric, release):
    master, _ = start_both(fabric, release, 0)
    for argv in ["status"], ["mute", name(MUTED), "1h"], ["ports"], ["drain", name(DRAINED)]:
        result = master.cli(*argv, check=False)
        assert result.returncode == 1 and result.stderr.count("restart OpenSM") == 1


@pytest.mark.parametrize("release", RELEASES[:1], ids=str)
def test_a_master_that_serves_no_copy(fabric, release):
    master, standby = start_both(fabric, release, 0)
    disable(master, LINK)
    (off,) = really_off(fabric)
    assert "no copy" in wait_event(standby, "error")["detail"]
    master.check_alive()
    master.kill()
    wait_event(standby, "found")
    wait_row(standby, off, unexplained=True)
    standby.cli("release", name(off))
    wait_active(fabric, LINK)


@pytest.mark.parametrize("release", RELEASES[:1], ids=str)
def test_a_standby_that_takes_no_copy(fabric, release):
    master, standby = start_both(fabric, release, 1)
    disable(master, LINK)
    off = really_off(fabric)
    master.send_conf(sm_priority=0)
    standby.wait_master()
    sweep(standby)
    wait_for(lambda: master.ask("status")[0]["copy"]["failure"], "the copy to be refused")
    assert really_off(fabric) == off
    wait_row(master, LINK, state="disabled")
