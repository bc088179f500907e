# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The steps of docs/first-trial.md, in their order and with the commands that the page gives."""

import json
import re
import subprocess

from harness import wait_for
from harness.errors import MASTER_GONE
from harness.paths import TRAPGUARD
from links import causes, events, name, row, wait_event, wait_off, wait_row, wait_status
from steps import set_counters, wait_active

NODE, STANDBY, REBOOTED = "host0-0", "host2-3", "host1-2"
SPARE, UPLINK, FAR_END, NARROW = ("leaf2", 7), ("leaf1", 6), ("spine0", 4), ("leaf0", 8)
# The page waits for the default of down_after, which is a minute.
COMMON = {"inband": "yes", "down_after": "3s"}
OBSERVE = {"observe": "yes", **COMMON}
# Linux refuses the polls of a standby for a master that has gone.
POLL_REFUSED = "ERR 3111: .* status = 0xC$"
# ibsim gives every trap 128 the TID 0, and Linux refuses a repress while the last is under way.
REPRESS_REFUSED = "ERR 5430: .* Method 0x7, Attr 0x2, TID 0x0 failed"


def rehearse(fabric):
    found = fabric.run(NODE, "trapguard", "scan", "--interval", 0, check=False)
    assert found.returncode == 1 and "Found 1 bad cable" in found.stdout
    assert re.search(f"degraded: .*{name(NARROW)}", found.stdout)
    assert re.search(r'"\s*leaf0"\s+\d+\s+8\[.*\( *1X', fabric.run(NODE, "iblinkinfo", "-l").stdout)

    dump = fabric.folder / "site.topo"
    dump.write_text(fabric.run(NODE, "ibnetdiscover").stdout)
    # The demo brings its own simulator, and so runs outside the guest.
    demo = subprocess.run([TRAPGUARD, "demo", dump, "--options", "trapguard.protect=host1-[0-3]"],
                          capture_output=True, text=True, check=True, timeout=300).stdout
    assert "disabled" in demo and "held" in demo and "matches no port" not in demo


def complaints(sm):
    findings = json.loads(sm.cli("doctor", "--json").stdout)["findings"]
    return [each["check"] for each in findings if each["result"] != "ok"]


def load_the_plugin(fabric, stock):
    """The standby comes first, and warns of the master until that has the plugin too."""
    standby = fabric.start_sm(STANDBY, options=OBSERVE, wait=False,
                              conf={"sm_priority": 1, "sminfo_polling_timeout": 600_000})
    standby.wait_standby()
    fabric.run(STANDBY, "trapguard", "check-config", standby.conf_path)
    wait_for(lambda: standby.ask("status")[0]["warnings"], "the warning about the master")
    assert "master_plugin" in complaints(standby)

    sm = fabric.restart_sm(stock, options=OBSERVE, conf={"event_plugin_name": "trapguard"})
    wait_for(lambda: any(each["copied"] for each in sm.ask("status")[0]["other_sms"]), "the copy")
    assert complaints(sm) == [] and complaints(standby) == []
    assert re.search(r"^Copy +from [0-5]s ago", standby.cli("status").stdout, re.M)
    return sm


def compare_with_the_usual_tools(fabric, sm):
    assert "24 cables expected, 24 Active" in sm.cli("status").stdout
    wait_row(sm, NARROW, causes=["degraded"])
    heading, *listed = sm.cli("ports", "--state", "degraded").stdout.splitlines()
    assert len(listed) == 1 and name(NARROW) in listed[0]

    set_counters(fabric, '"leaf0"[8]', SymbolErrorCounter=7)
    assert re.search(r"^symbol_error +7 ", sm.cli("explain", name(NARROW)).stdout, re.M)
    assert re.search(r"^SymbolErrorCounter:\.+7$",
                     fabric.run(NODE, "perfquery", fabric.node("leaf0").lid, 8).stdout, re.M)

    preview = sm.cli("disable", name(UPLINK), "--dry-run", check=False)
    assert preview.returncode == 1 and "refused: observe" in preview.stderr
    assert re.search("^Cut off +no host", preview.stdout, re.M)


def send_traps(fabric, sm):
    listener = fabric.spawn("host2-0", "trapguard", "listen", "--count", 3)
    listener.stderr.wait("subscribed")
    fabric.run("host1-0", "trapguard", "send", "--count", 3)
    assert listener.wait() == 0 and len(listener.stdout.lines('"host1-0"')) == 3
    assert row(sm, ("host1-0", 1))["traps"]["129"] == 3
    traps = sm.ask("status")[0]["traps"]
    assert (traps["foreign"], traps["unknown_lid"]) == (0, 0)


def disturb_the_fabric(fabric, sm):
    sm.cli("accept", name(NARROW))
    fabric.sim.power_off(REBOOTED)
    wait_row(sm, (REBOOTED, 1), outage="host")
    wait_status(sm, "OK")
    fabric.sim.power_on(REBOOTED)
    wait_row(sm, (REBOOTED, 1), causes=[])

    peer, before = fabric.topology.peers[SPARE], len(events(sm, "down", "up"))
    fabric.sim.unplug(SPARE)
    wait_row(sm, SPARE, outage="cable")
    wait_status(sm, "WARNING")
    fabric.sim.plug(SPARE, peer)
    wait_row(sm, SPARE, causes=[])
    assert [each["event"] for each in events(sm, "down", "up")[before:]] == ["down", "down", "up"]

    downs = len(events(sm, "down"))
    fabric.sim.power_cycle("spine0")
    wait_event(sm, "down", downs + 6)
    wait_active(fabric, *(("spine0", number) for number in range(1, 7)))
    wait_for(lambda: not causes(sm) and not row(sm, UPLINK)["flaps"], lambda: str(sm.ask("ports")))
    assert name(SPARE) in sm.cli("report").stdout


def physical_state(fabric, end):
    info = fabric.run(NODE, "smpquery", "portinfo", fabric.node(end[0]).lid, end[1]).stdout
    return re.findall(r"^PhysLinkState:\.+(\w+)", info, re.M)[0]


def let_it_route(fabric, sm):
    def hosts_routed():
        table = fabric.run(NODE, "ibroute", fabric.node(UPLINK[0]).lid).stdout
        return re.findall(f" {UPLINK[1]:03} .*Channel Adapter", table)

    sm.set_options(dry_run="yes", inband="yes")
    sm.cli("reload")
    assert hosts_routed()
    sm.cli("drain", name(UPLINK))
    assert not hosts_routed()
    sm.cli("release", name(UPLINK))

    assert f"off at {name(FAR_END)}" in sm.cli("disable", name(UPLINK)).stdout
    wait_off(fabric, sm, FAR_END)
    assert [physical_state(fabric, end) for end in (FAR_END, UPLINK)] == ["Disabled", "Polling"]
    sm.cli("release", name(UPLINK))
    assert physical_state(fabric, FAR_END) == "LinkUp"


def let_it_act(sm):
    sm.set_options(protect="host1-[0-3]", max_disables=2, inband="yes")
    sm.cli("reload")
    sm.reconfigure(babbling_port_policy=True)
    assert "babbling_port_policy TRUE: 2 of 2 disables left" in sm.cli("status").stdout
    assert complaints(sm) == []


def test_the_first_trial(fabric):
    fabric.expect_errors(MASTER_GONE, POLL_REFUSED, REPRESS_REFUSED)
    fabric.sim.narrow(NARROW)
    stock = fabric.start_sm(plugins=(), conf={"sm_priority": 10})
    rehearse(fabric)
    sm = load_the_plugin(fabric, stock)
    compare_with_the_usual_tools(fabric, sm)
    send_traps(fabric, sm)
    disturb_the_fabric(fabric, sm)
    let_it_route(fabric, sm)
    let_it_act(sm)
