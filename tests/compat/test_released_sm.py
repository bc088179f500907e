# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""An SM with each released plugin beside one with today's. `make check-released` builds them."""

import pytest

from harness import Fabric, wait_for
from harness.errors import MASTER_GONE
from harness.paths import BUILDDIR
from links import disable, name, really_off, sweep, wait_event, wait_row
from steps import wait_active

ON = {"inband": "yes"}
LINK = ("leaf1", 5)


@pytest.fixture
def fabric():
    with Fabric(rmpp=True) as made:
        made.expect_errors(MASTER_GONE)
        yield made


def start_both(fabric, release, old):
    """The master and the standby, of which that with the index `old` has the released plugin."""
    env = {"LD_LIBRARY_PATH": str(BUILDDIR / "released" / str(release) / "plugin" / ".libs")}
    master = fabric.start_sm(options=ON, conf={"sm_priority": 10}, env=env if old == 0 else None)
    standby = fabric.start_sm("host2-3", options=ON, conf={"sm_priority": 1},
                              env=env if old == 1 else None, wait=False)
    standby.wait_standby()
    assert (master, standby)[old].ask("status")[0]["plugin_version"] == str(release)
    return master, standby


def test_as_master(fabric, release):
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


def test_as_standby(fabric, release):
    master, standby = start_both(fabric, release, 1)
    disable(master, LINK)
    off = really_off(fabric)
    master.send_conf(sm_priority=0)
    standby.wait_master()
    sweep(standby)
    wait_for(lambda: master.ask("status")[0]["copy"]["failure"], "the copy to be refused")
    assert really_off(fabric) == off
    wait_row(master, LINK, state="disabled")
