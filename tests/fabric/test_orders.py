# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""disable, release, mute and reload, and the ways to name a port."""

import contextlib
import ctypes
import json
import os

from harness import Topology, fat_tree
from links import really_off
from steps import drain


def events(sm, name):
    return [event for event in sm.ask("events") if event["event"] == name]


def named(sm, port, *options):
    row = json.loads(sm.cli("mute", port, "off", "--json", *options).stdout)["port"]
    return row["name"], row["port"]


def failure(sm, *argv, status=1):
    result = sm.cli(*argv, check=False)
    assert (result.returncode, result.stdout) == (status, "")
    return result.stderr


def test_disable_and_release_return_once_the_port_has_done_it(fabric):
    sm = fabric.start_sm()
    port = fabric.port("leaf1", 2)
    assert sm.cli("disable", "leaf1/2", "--note", "ticket é\n7").stdout.endswith(
        "the link is disabled\n")
    assert fabric.port_info(port).disabled
    [event] = events(sm, "disable")
    assert event["uid"] == os.geteuid() and event["detail"].endswith("ticket é?7")

    answer = json.loads(sm.cli("release", "host1-1", "--json").stdout)
    assert (answer["version"], answer["confirmed"]) == (1, True)
    assert answer["port"]["state"] != "disabled" and not fabric.port_info(port).disabled
    assert events(sm, "release")[0]["uid"] == os.geteuid()


def test_refusals_and_usage_errors(fabric):
    sm = fabric.start_sm()
    assert "refused: it is the SM's own link" in failure(sm, "disable", "leaf0/1")
    assert "refused" in events(sm, "disable")[0]["detail"]
    for argv, message in [(["disable"], "PORT"), (["release", "a/1", "--all"], "--all"),
                          (["disable", "a/256"], "0 to 255"), (["mute", "a/1", "soon"], "soon"),
                          (["mute", "a/1", "366d"], "365d"),
                          (["disable", "a/1", "-m", "x" * 161], "160")]:
        assert message in failure(sm, *argv, status=2)


def test_unconfirmed_order_fails(fabric):
    sm = fabric.start_sm()
    sm.expect_errors("ERR 3113")
    fabric.sim.console('Error "leaf1" 100')  # the switch drops every packet
    result = sm.cli("disable", "leaf1/2", "--json", check=False, env={"TRAPGUARD_TIMEOUT": "2s"})
    fabric.sim.console('Error "leaf1" 0')
    assert result.returncode == 1
    assert "not confirmed" in result.stderr or "did not answer" in result.stderr


def test_mute(fabric):
    sm = fabric.start_sm()
    subscriber, port = fabric.subscriber("host1-0"), fabric.port("leaf1", 2)
    assert "no Reports for 90m" in sm.cli("mute", "leaf1/2", "1h30m").stdout
    fabric.trap(port)
    drain(fabric, subscriber)
    assert not subscriber.reports(port)
    sm.cli("mute", "leaf1/2", "OFF")
    fabric.trap(port)
    subscriber.wait_reports(1, port)


@contextlib.contextmanager
def counting_writes(path, most):
    """Each write of the file ends with a rename to it."""
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as renames:
        # IN_MOVED_FROM too, or equal events would be merged.
        assert libc.inotify_add_watch(renames.fileno(), bytes(path.parent), 0xC0) > 0
        yield
        assert 1 <= (renames.readall() or b"").count(f"{path.name}\0".encode()) <= most


def stored(path):
    return [json.loads(line) for line in path.read_text().splitlines()[1:]]


def test_many_orders_share_a_write_of_the_state_file(make_fabric):
    fabric = make_fabric(fat_tree(leaves=5, spines=2, hosts=16, links=10))
    path = fabric.folder / "state"
    sm = fabric.start_sm(options={"state_file": path})
    hosts, uplinks = "leaf[1-4]/1-16", "leaf[1-4]/19-34"
    for order, links in ((["mute", hosts, "1h"], 64), (["drain", uplinks], 128),
                         (["release", uplinks], 64), (["mute", hosts, "off"], 0)):
        with counting_writes(path, most=8):
            assert len(sm.cli(*order).stdout.splitlines()) == 64
        assert len(stored(path)) == links

    # No port answers, so that only the orders cause writes.
    fabric.sim.delay(3_600_000)
    ports = [f"leaf{leaf}/{number}" for leaf in range(1, 5) for number in range(1, 17)]
    with counting_writes(path, most=8):
        outcomes = [item["outcome"] for item in sm.ask("disable", ports=ports) if "outcome" in item]
    assert [outcome["stored"] for outcome in outcomes] == [True] * 64
    assert [link["service"]["wanted"] for link in stored(path)] == ["off"] * 64
    fabric.sim.delay(0)
    sm.cli("disable", hosts)
    assert len(really_off(fabric)) == 64
    sm.cli("release", "--all", "--yes")
    assert not really_off(fabric)


def test_each_order_of_a_list_has_its_own_outcome(fabric):
    sm = fabric.start_sm()
    items = sm.ask("drain", ports=["leaf1/5", "nobody/1", "leaf1/1", "spine1", "leaf1/6"])
    assert [item.get("port") for item in items] == [5, None, None, None, 0, *range(1, 7), None, None]
    outcomes = [item["outcome"] for item in items if "outcome" in item]
    assert [outcome.get("ok") for outcome in outcomes] == [True, None, None, True, None]
    assert outcomes[1]["matches"] == 0
    # The last uplink: each order is judged with those before it.
    assert "refused" in outcomes[4]["error"] and len(events(sm, "drain")) == 4


def test_a_disable_is_judged_with_those_before_it_in_its_list(make_fabric):
    fabric = make_fabric(fat_tree(links=8))
    sm = fabric.start_sm()
    result = sm.cli("disable", "leaf1/5-20", "--json", check=False)
    warnings = [json.loads(line)["warning"] for line in result.stdout.splitlines()]
    assert warnings == [None] * 8 + [
        f'"leaf1" keeps {kept} of its 16 uplinks, which is below min_uplinks=50%'
        for kept in range(7, 0, -1)]
    assert "1 of 16 failed" in result.stderr and len(really_off(fabric)) == 15


def test_more_links_than_one_request_takes(make_fabric):
    sm = make_fabric(fat_tree(leaves=9, spines=9, hosts=1, links=26), strict=False).start_sm()
    lines = sm.cli("mute", *(f"spine{spine}" for spine in range(9)), "1h").stdout.splitlines()
    assert len(set(lines)) == sm.ask("status")[0]["cables"]["muted"] == 9 * 9 * 26 > 2048


def test_ways_to_name_a_port(fabric):
    sm = fabric.start_sm()
    [row] = sm.ask("port", port="leaf1/2")
    for text in ("LEAF1/2", f"{row['lid']}/2", f"{row['guid']}/2", f"{row['guid'][2:]}/2"):
        assert named(sm, text) == ("leaf1", 2)
    assert "no port matches 'nobody/1'" in failure(sm, "disable", "nobody/1")
    for text in ("leaf1", "leaf1/77"):
        assert f"leaf1/2 ({row['guid']}/2)" in failure(sm, "disable", text)
    assert not events(sm, "disable")


def test_node_name_map_on_either_side(fabric):
    names = fabric.folder / "names"
    names.write_text('0x0002c900002000c0 "top"\n0x0002c900002000d0 "rack 1"\n'
                     '0x0002c900002000e0 "rack 2"\n0x0002c90000100050 "spine0 console"\n')
    sm = fabric.start_sm()
    option = f"--node-name-map={names}"
    assert named(sm, "Rack 1/3", option) == named(sm, "leaf1/3", option) == ("rack 1", 3)
    for text, rivals in [("rack/3", ["rack 1", "rack 2"]), ("spine0/1", ["console", "spine0/1"])]:
        error = failure(sm, "disable", text, option)
        assert "2 nodes match" in error and all(rival in error for rival in rivals)
    assert "node name map" in failure(sm, "disable", "top/2", f"{option}.absent")
    sm.close()

    sm = fabric.start_sm(conf={"node_name_map_name": names})
    assert named(sm, "rack 2/3") == ("rack 2", 3)
    assert "2 ports match" in failure(sm, "disable", "rack/3")


def test_hostile_description_stays_text(make_fabric):
    text = fat_tree().text.replace("host1-1", "evil \x1b[2J%n\\").replace("host1-2", "evil \u202e")
    sm = make_fabric(Topology(text)).start_sm()
    shown = failure(sm, "disable", "evil/1") + sm.cli("mute", "leaf1/2", "1m").stdout
    assert shown.count("[2J%n\\") == 2 and shown.replace("\n", "").isprintable()


def test_reload_applies_what_it_can(fabric):
    sm = fabric.start_sm(options={"max_disables": 3})
    assert sm.cli("reload").stdout == "nothing changed\n"
    sm.set_options(protect="leaf1/1, leaf1/2", max_ports=64, inband="yes", socket="/nowhere")
    lines = sm.cli("reload").stdout.splitlines()
    assert "max_disables: was 3, now 10" in lines
    assert "max_ports: stays 131072; 64 needs a restart of OpenSM" in lines
    options = sm.ask("status")[0]["options"]
    assert [options[key] for key in ("max_ports", "inband", "socket")] == [131072, False, ""]
    assert "protect" in failure(sm, "disable", "leaf1/2")
    changes = json.loads(sm.cli("reload", "--json").stdout)["changes"]
    assert [change["needs_restart"] for change in changes] == [True] * 3


def test_reload_refuses_mistakes_whole(fabric):
    sm = fabric.start_sm(options={"max_disables": 3})
    sm.set_options(max_disables=4, report_rate="fast", colour="red")
    error = failure(sm, "reload")
    assert "report_rate=fast" in error and "colour=red" in error
    sm.conf_path.write_text("")
    assert "event_plugin_name" in failure(sm, "reload")
    sm.conf_path.unlink()
    assert str(sm.conf_path) in failure(sm, "reload")
    assert sm.ask("status")[0]["options"]["max_disables"] == 3
    assert [(event["uid"], event["detail"][:8]) for event in events(sm, "reload")] == [
        (os.geteuid(), "refused:")] * 3
