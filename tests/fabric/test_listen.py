# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard listen. Where a Report must have a given form, the probe sends it in the SM's stead."""

import json
import os
import re
import signal
from dataclasses import replace

import pytest

from harness import Mad, Topology, fat_tree, mad, wait_for
from harness.client import Packet
from harness.errors import LISTENER, MASTER_GONE
from harness.paths import TRAPGUARD

HOME = "host2-0"
INFORM_INFO_RECORD = 0xF3
NO_RECORDS = 0x0300

pytestmark = pytest.mark.expect_errors(LISTENER, "ERR 4C05")  # is_subscribed() finds several


def listen(fabric, *options):
    listener = fabric.spawn(HOME, "trapguard", "listen", *options)
    listener.stderr.wait("subscribed at the SM with LID")
    return listener


def heard(listener, count):
    return [json.loads(line) for line in listener.stdout.wait("", count)]


def report_of(port, number=129):
    notice = replace(port.notice(number), issuer_gid=port.node.gid)
    return Mad.sa(mad.REPORT, mad.NOTICE, notice.pack())


def listen_into(fabric, output):
    """With a shell's redirection. Only trapguard is to be a client of the simulator."""
    script = f'LD_PRELOAD=$SIM "$0" listen {output}'
    shell = fabric.spawn(HOME, "bash", "-o", "pipefail", "-c", script, TRAPGUARD,
                         env={"LD_PRELOAD": "", "SIM": fabric.sim.env()["LD_PRELOAD"]})
    shell.stderr.wait("subscribed at")
    return shell


def is_subscribed(fabric):
    question = Mad.sa(mad.GET, INFORM_INFO_RECORD, fabric.node(HOME).gid, mask=1)
    return fabric.probe.call(question, fabric.probe.sm_lid).status != NO_RECORDS


def test_trap_arrives_as_json(fabric):
    fabric.start_sm()
    listener = listen(fabric, "--json", "--count", 3)
    port = fabric.port("leaf1", 5)
    for number in (129, 130, 131):
        fabric.trap(port, number=number)
    assert listener.wait() == 0

    records = sorted(heard(listener, 3), key=lambda record: record["trap"])
    assert [record["trap"] for record in records] == [129, 130, 131]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", records[0].pop("time"))
    assert records[0] == {"version": 1, "trap": 129, "description": "local link integrity",
                          "lid": port.lid, "port": 5, "guid": f"{port.node.port_guid:#018x}",
                          "name": "leaf1"}
    assert not is_subscribed(fabric)


def test_text_with_a_node_name_map(fabric):
    fabric.start_sm()
    port = fabric.port("host1-1")
    assert port.node.guid != port.node.port_guid
    names = fabric.folder / "names"
    names.write_bytes(b'# racks\r\n%#x "r\xc3\xa4ck \x1b[2J\xff"\r\n' % port.node.guid)
    listener = listen(fabric, "--node-name-map", names)
    fabric.trap(port, number=130)
    assert listener.stdout.wait("")[0].split(" ", 1)[1] == (
        'trap 130 (excessive buffer overrun) from "r\xe4ck ?[2J?" '
        f"{port.node.port_guid:#018x} lid {port.lid} port 1")


def test_node_description_stays_text(make_fabric):
    tree = fat_tree()
    fabric = make_fabric(Topology(tree.text.replace("leaf1", "a\x1b[1m\\b\xe9")))
    fabric.start_sm()
    listener = listen(fabric, "--json")
    fabric.trap(fabric.port("a\x1b[1m\\b\xe9", 2))
    assert heard(listener, 1)[0]["name"] == "a\x1b[1m\\b\xe9"
    assert listener.stdout.text().isascii() and "\x1b" not in listener.stdout.text()


@pytest.mark.parametrize("kind", ["trap", "lid", "range", "guid"])
def test_filters(fabric, kind):
    fabric.start_sm()
    wanted, other = sorted((fabric.port("leaf0", 2), fabric.port("leaf1", 2)), key=lambda p: p.lid)
    listener = listen(fabric, "--json", *{
        "trap": ["--trap", "130, 131"],
        "lid": ["--lid", wanted.lid],
        "range": ["--lid", f"1-{other.lid - 1:#x}"],
        "guid": ["--guid", f"{wanted.node.port_guid:#018X}"]}[kind])
    fabric.trap(other, number=129)
    # As a subscription left behind by an earlier listener would bring it.
    fabric.probe.call(report_of(other), fabric.node(HOME).lid)
    fabric.trap(wanted, number=131)
    heard(listener, 1)
    assert listener.stop() == 0
    assert [(record["lid"], record["trap"]) for record in heard(listener, 1)] == [(wanted.lid, 131)]
    assert not is_subscribed(fabric)


def test_every_report_is_answered_and_a_repeat_is_printed_once(fabric):
    fabric.start_sm(plugins=())
    listener = listen(fabric, "--json")
    port, home = fabric.port("leaf1", 5), fabric.node(HOME)
    tid = fabric.probe.slot << 48 | 0x7000
    first = replace(report_of(port), tid=tid, modifier=7)
    reports = [first, first, replace(first, tid=tid + 1),
               replace(report_of(port, 128), tid=tid + 2), replace(first, attribute=9, tid=tid + 3)]
    fabric.sim.start_capture()
    for report in reports:
        fabric.probe.send(Packet(report, home.lid, fabric.probe.lid, 1, 1))

    def answers():
        return [(one.tid, one.attribute, one.modifier, one.status)
                for one in fabric.sim.captured() if one.method == mad.REPORT | mad.RESPONSE]

    wait_for(lambda: len(answers()) == len(reports), "an answer to each")
    assert answers() == [(one.tid, one.attribute, one.modifier, 0) for one in reports]
    assert listener.stop() == 0
    assert len(heard(listener, 2)) == 2


@pytest.mark.expect_errors("ERR 5412")  # the SA answers after the listener has gone
def test_answers_do_not_wait_for_names(fabric):
    sm = fabric.start_sm(plugins=())
    listener = listen(fabric, "--json", "--check-interval", "1h")
    ports, home = [fabric.port(f"host1-{i}") for i in range(4)], fabric.node(HOME)
    sm.freeze()
    for port in ports:
        assert fabric.probe.call(report_of(port), home.lid).status == 0
    records = heard(listener, 4)
    sm.send_signal(signal.SIGCONT)
    assert [(record["lid"], record["name"]) for record in records] == [
        (port.lid, None) for port in ports]


def test_answers_do_not_wait_for_the_reader(fabric):
    fabric.start_sm(plugins=())
    report, home = report_of(fabric.port("leaf1")), fabric.node(HOME)
    count = 2000  # three times what a pipe holds
    os.mkfifo(fabric.folder / "pipe")
    with open(os.open(fabric.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        shell = listen_into(fabric, f"--count {count} > pipe")
        for _ in range(count):
            assert fabric.probe.call(report, home.lid).status == 0
        os.set_blocking(pipe.fileno(), True)
        assert len(pipe.readlines()) == count
    assert shell.wait() == 0


def test_two_thousand_ports_at_once(make_fabric):
    fabric = make_fabric(fat_tree(leaves=50, spines=1, hosts=20, links=1))
    fabric.start_sm(conf={"sweep_on_trap": False})
    listener = listen(fabric, "--json")
    hosts = [fabric.port(f"host{leaf}-{host}") for leaf in range(50) for host in range(20)]
    leaves = [fabric.port(f"leaf{leaf}") for leaf in range(50)]
    ports = hosts + [replace(leaf, number=number) for leaf in leaves for number in range(1, 21)]
    fabric.raise_traps(port.notice() for port in ports)
    assert sorted((record["name"], record["port"]) for record in heard(listener, 2000)) == sorted(
        (port.node.name, port.number) for port in ports)


def test_subscribes_again_after_a_restart(fabric):
    old = fabric.start_sm()
    listener = listen(fabric, "--json", "--check-interval", "100ms")
    port, sm_lid = fabric.port("leaf1", 5), fabric.probe.sm_lid
    report = replace(report_of(port), tid=fabric.probe.slot << 48 | 0x7000)
    packet = Packet(report, fabric.node(HOME).lid, sm_lid, 1, 1)
    fabric.probe.send(packet)
    heard(listener, 1)
    old.close()
    fabric.start_sm()
    listener.stderr.wait(f"subscribed again at the SM with LID {sm_lid}$")
    fabric.probe.send(packet)  # from a new SM, an old TID is no retransmission
    heard(listener, 2)
    fabric.trap(port, number=130)
    assert [record["trap"] for record in heard(listener, 3)] == [129, 129, 130]


@pytest.mark.expect_errors(MASTER_GONE)
def test_follows_a_failover(fabric):
    master = fabric.start_sm(conf={"sm_priority": 9})
    standby = fabric.start_sm("host1-0", wait=False)
    standby.wait_standby()
    listener = listen(fabric, "--json", "--check-interval", "100ms")
    new_lid = fabric.node("host1-0").lid
    master.close()
    listener.stderr.wait(f"subscribed again at the SM with LID {new_lid}$")
    fabric.trap(fabric.port("leaf1", 5))
    assert heard(listener, 1)[0]["name"] == "leaf1"
    assert listener.stop() == 0
    assert not is_subscribed(fabric)


def test_waits_for_the_first_sm(fabric):
    listener = fabric.spawn(HOME, "trapguard", "listen", "--check-interval", "100ms")
    listener.stderr.wait("knows of no SM")
    fabric.start_sm(plugins=())
    listener.stderr.wait("subscribed at")
    assert is_subscribed(fabric)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_unsubscribes_on_a_signal(fabric, number):
    fabric.start_sm(plugins=())
    listener = fabric.spawn(HOME, "env", "--default-signal", TRAPGUARD, "listen")
    listener.stderr.wait("subscribed at")
    assert is_subscribed(fabric)
    assert listener.stop(number) == 0
    assert not is_subscribed(fabric)


@pytest.mark.parametrize("output, status", [("| head -n 1", 0), ("> /dev/full", 1)])
def test_unsubscribes_when_the_output_ends(fabric, output, status):
    fabric.start_sm(plugins=())
    shell = listen_into(fabric, output)
    fabric.probe.call(report_of(fabric.port("leaf1")), fabric.node(HOME).lid)
    assert shell.wait() == status
    assert bool(shell.stderr.lines("No space left")) == bool(status)
    assert not is_subscribed(fabric)


@pytest.mark.expect_errors("ERR 1A04")
def test_sa_key(fabric):
    fabric.start_sm(plugins=(), conf={"sa_key": "0x1234"})
    assert listen(fabric, "--sa-key", "0x1234").stop() == 0
    (fabric.folder / "key").write_text("0x4321\n")
    wrong = fabric.spawn(HOME, "trapguard", "listen", "--sa-key-file", fabric.folder / "key")
    wrong.stderr.wait("does not answer.*--sa-key")
    assert not is_subscribed(fabric)


@pytest.mark.parametrize("options, status, message", [
    ("--guid 0x1234", 1, "refuses the subscription: no port has that GUID"),
    ("--lid 40000", 1, "refuses the subscription: those LIDs"),
    ("-C mlx9", 1, "no InfiniBand port on adapter 'mlx9'"),
    ("--node-name-map nowhere", 1, "cannot read 'nowhere'"),
    ("--trap 128", 2, "--trap takes 129, 130 or 131"),
    ("--count 0", 2, "--count takes"),
    ("--check-interval soon", 2, "not 'soon'"),
    ("leaf1", 2, "unexpected argument 'leaf1'"),
])
@pytest.mark.expect_errors("ERR 430[125]")
def test_mistakes(fabric, options, status, message):
    fabric.start_sm(plugins=())
    result = fabric.run(HOME, "trapguard", "listen", *options.split(), check=False)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
