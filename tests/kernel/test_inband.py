# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The table of ports and a standby's copy, through Linux's MAD layer."""

import json

from harness import wait_for
from harness.errors import MASTER_GONE
from links import disable, events, listed_off, name, wait_event, wait_off
from steps import NO_REMINDERS, switch_ports, wait_active

ON = {"inband": "yes", **NO_REMINDERS}
KEY = "0x1122334455667788"
PORTS = ("trapguard", "ports", "--inband", "--sa-key", KEY, "--json")
STANDBY = "host2-3"
CABLE = ("leaf1", 2)
# Linux refuses the polls of a standby for a master that has gone.
POLL_REFUSED = "ERR 3111: .* status = 0xC$"


def status(sm):
    return sm.ask("status")[0]


def start_master(fabric, options=ON, **conf):
    return fabric.start_sm(options=options, conf={"sm_priority": 10, "sa_key": KEY, **conf})


def start_standby(fabric, **conf):
    sm = fabric.start_sm(STANDBY, options=ON, conf={"sm_priority": 1, "sa_key": KEY, **conf},
                         wait=False)
    sm.wait_standby()
    return sm


def wait_copied(standby, *off):
    wait_for(lambda: listed_off(standby) == set(off), lambda: f"the copy: {status(standby)}")


def test_the_table_of_ports_reaches_another_host(fabric):
    sm = start_master(fabric, sweep_on_trap=False)
    ports = switch_ports(fabric)
    fabric.raise_traps(port.notice() for port in ports)
    wait_for(lambda: len(sm.ask("ports")) == len(ports), "every port in the ledger")
    table = json.loads(fabric.run("host1-0", *PORTS).stdout)["ports"]
    assert sorted((row["name"], row["port"], row["traps"]["129"]) for row in table) == sorted(
        (port.node.name, port.number, 1) for port in ports)


def test_a_standby_takes_over_with_its_copy(fabric):
    fabric.expect_errors(MASTER_GONE, POLL_REFUSED)
    master, standby = start_master(fabric), start_standby(fabric)
    disable(master, CABLE, note="ticket 7")
    wait_copied(standby, CABLE)
    master.kill()

    assert "with a copy" in wait_event(standby, "master")["detail"]
    standby.wait_master()
    wait_off(fabric, standby, CABLE)
    assert "ticket 7" in standby.cli("ports").stdout
    standby.cli("release", name(CABLE))
    wait_active(fabric, CABLE)


def test_the_command_blames_no_setting_while_the_master_is_away(fabric):
    sm = start_master(fabric)
    sm.close()
    result = fabric.run("host1-0", *PORTS, check=False)
    assert result.returncode == 1 and "inband=yes" not in result.stderr

    fabric.restart_sm(sm, options=NO_REMINDERS)
    assert "inband=yes" in fabric.run("host1-0", *PORTS, check=False).stderr


def test_a_standby_blames_no_setting_while_the_master_restarts(fabric):
    fabric.expect_errors(MASTER_GONE, POLL_REFUSED)
    master, standby = start_master(fabric), start_standby(fabric, sminfo_polling_timeout=600_000)
    wait_for(lambda: status(standby)["copy"]["time"], "the first copy")
    master.close()
    assert "inband=yes" not in wait_for(lambda: status(standby)["copy"]["failure"], "a failure")
    disable(fabric.restart_sm(master), CABLE)
    wait_copied(standby, CABLE)
    assert not events(standby, "error")


def test_the_default_partition_need_not_be_at_index_0(fabric):
    master = start_master(fabric)
    (master.folder / "partitions.conf").write_text(
        "Default=0x7fff : ALL=full;\n"
        f"other=0x10, indx0 : {fabric.node(STANDBY).port_guid:#x}=full;\n")
    master.reconfigure()
    assert fabric.adapter(STANDBY).pkey_table[:2] == b"\x80\x10"
    standby = start_standby(fabric)
    disable(master, CABLE)
    wait_copied(standby, CABLE)
    assert json.loads(fabric.run(STANDBY, *PORTS).stdout)["ports"]


def test_a_standby_that_was_never_master_shows_its_lid(fabric):
    start_master(fabric)
    standby, lid = start_standby(fabric), fabric.node(STANDBY).lid
    wait_for(lambda: status(standby)["sm"]["lid"] == lid, lambda: f"{lid} in {status(standby)}")
    assert f"LID {lid}" in standby.cli("status").stdout
