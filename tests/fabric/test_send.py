# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard send."""

import json
import signal
import time

import pytest

from harness import Notice, mad, wait_for
from harness.errors import LISTENER


def send(fabric, node, options="", **kwargs):
    return fabric.run(node, "trapguard", "send", *options.split(), **kwargs)


def traps_on_the_wire(fabric):
    return [one for one in fabric.sim.captured() if one.method == mad.TRAP]


@pytest.mark.parametrize("number", [129, 130, 131])
def test_stock_opensm_reads_the_trap(fabric, number):
    sm = fabric.start_sm(plugins=())
    port = fabric.port("leaf1", 5)
    fabric.sim.start_capture()
    send(fabric, "leaf1", f"--trap {number} --port-number 5 --count 2")
    sm.wait_log(rf"num:{number} .*Producer:2 .*from LID:{port.lid} Port 5 ", 2)
    wait_for(lambda: len(traps_on_the_wire(fabric)) >= 2, "two traps")
    first, second = traps_on_the_wire(fabric)
    assert Notice.unpack(first.data + bytes(16)) == port.notice(number)
    assert first.tid != second.tid


@pytest.mark.expect_errors(LISTENER)
def test_a_host_blames_its_own_port_and_a_subscriber_hears(fabric):
    fabric.start_sm()
    listener = fabric.spawn("host2-0", "trapguard", "listen", "--json", "--count", 1)
    listener.stderr.wait("subscribed")
    host = fabric.node("host1-2")
    expected = {"version": 1, "trap": 129, "description": "local link integrity", "lid": host.lid,
                "port": 1, "guid": f"{host.port_guid:#018x}"}
    assert json.loads(send(fabric, "host1-2", "--json").stdout) == {**expected, "sent": 1}
    assert listener.wait() == 0
    assert json.loads(listener.stdout.text()).items() >= expected.items()


def test_rate_is_an_upper_limit(fabric):
    fabric.start_sm(plugins=())
    start = time.monotonic()
    send(fabric, "leaf1", "-n 2 --count 3 --rate 2.5")
    assert time.monotonic() - start >= 0.8


def test_a_flood_arrives_whole(fabric):
    fabric.start_sm()
    leaf = fabric.node("leaf1")
    assert send(fabric, "leaf1", "-n 2 --count 20000 --rate 0").stdout.startswith("sent 20000 ")
    wait_for(lambda: fabric.sim.repress_count(leaf.lid) == 20000, "a repress for each")


def test_stops_when_its_own_link_is_disabled(fabric):
    fabric.start_sm(plugins=(), conf={"babbling_port_policy": True})
    far_end = fabric.peer(fabric.port("host1-2"))
    result = send(fabric, "host1-2", "--count 1000000 --rate 1000", check=False)
    assert result.returncode == 1 and "no longer answers" in result.stderr
    assert fabric.port_info(far_end).disabled


def test_interrupt_tells_how_many_went(fabric):
    sm = fabric.start_sm(plugins=())
    sender = fabric.spawn("leaf1", "trapguard", "send", "-n", 2, "--count", 9, "--rate", 0.001)
    sm.wait_log("num:129")
    assert sender.stop(signal.SIGINT) == 1
    assert sender.stdout.text().startswith("sent 1 of trap 129")


def test_without_an_sm(fabric):
    result = send(fabric, "host1-2", check=False)
    assert result.returncode == 1 and "no SM answers" in result.stderr


@pytest.mark.parametrize("node, options, status, message", [
    ("leaf1", "", 2, "choose a port with --port-number"),
    ("leaf1", "-n 10", 1, "no port 10; its last is 9"),
    ("host1-2", "-n 0", 1, "no port 0"),
    ("leaf1", "-n 256", 2, "--port-number takes"),
    ("host1-2", "--trap 128", 2, "--trap takes 129, 130 or 131, not '128'"),
    ("host1-2", "--rate nan", 2, "--rate takes"),
    ("host1-2", "--rate=-1", 2, "--rate takes"),
])
def test_mistakes_send_nothing(fabric, node, options, status, message):
    sm = fabric.start_sm(plugins=())
    result = send(fabric, node, options, check=False)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
    fabric.ping_sa()
    assert not sm.log.lines("num:129")
