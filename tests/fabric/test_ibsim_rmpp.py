# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Unmodified opensm, saquery and osmtest under the RMPP layer."""

import ipaddress
import os
import re
import signal
from pathlib import Path

import pytest

from harness import Fabric, InformInfo, from_file
from harness.wait import TIMEOUT

PATIENT = {"transaction_timeout": 2000}  # for a loaded machine
QUICK_ACKS = {"IBSIM_RMPP_ACK_TIME": "50"}

# saquery's, in both directions. It never asks twice, and these seeds spare its requests.
FAULTS = {"clean": {}, "loss": {"loss": 5},
          "mixed": {"loss": 5, "duplicate": 5, "reorder": 10, "seed": 2}}


@pytest.fixture(scope="module", params=FAULTS)
def shared(request):
    """One fabric for all the queries, and its nodes as single Gets show them."""
    with Fabric(rmpp=True) as fabric:
        fabric.start_sm(plugins=(), conf=PATIENT, env=QUICK_ACKS)
        fabric.faults = FAULTS[request.param]
        yield fabric, {name: fabric.node(name) for name, _ in fabric.topology.peers}


def records(fabric, kind, node="host1-1", timeout=TIMEOUT):
    """What saquery prints, as a dictionary for each record."""
    text = fabric.run(node, "saquery", "-t", int(timeout * 1000), kind, timeout=timeout).stdout
    return [dict(re.findall(r"^\s*(\w+):?\.{2,}(.*?) *$", block, re.M))
            for block in re.split(r"^\w+Record dump:$", text, flags=re.M)[1:]]


def test_node_records(shared):
    fabric, nodes = shared
    found = [(r["NodeDescription"], int(r["lid"], 0), int(r["node_guid"], 0),
              int(r["port_guid"], 0), int(r["num_ports"], 0)) for r in records(fabric, "NR")]
    assert len(found) == 17
    assert sorted(found) == sorted((n.name, n.lid, n.guid, n.port_guid, n.ports)
                                   for n in nodes.values())


def test_port_info_records(shared):
    fabric, nodes = shared
    expected = [(node.lid, port, "Active" if not port or (name, port) in fabric.topology.peers
                 else "Down")
                for name, node in nodes.items()
                for port in range(name.startswith("host"), node.ports + 1)]
    assert sorted((int(r["EndPortLid"]), int(r["PortNum"]), r["LinkState"])
                  for r in records(fabric, "PIR")) == sorted(expected)


def test_link_records(shared):
    fabric, nodes = shared
    expected = [(nodes[near].lid, near_port, nodes[far].lid, far_port)
                for (near, near_port), (far, far_port) in fabric.topology.peers.items()]
    assert sorted(tuple(int(r[key]) for key in ("FromLID", "FromPort", "ToLID", "ToPort"))
                  for r in records(fabric, "LR")) == sorted(expected)


def test_path_records(shared):
    fabric, nodes = shared
    ends = [(node.lid, node.port_guid) for node in nodes.values()]

    def guid(gid):
        return int.from_bytes(ipaddress.IPv6Address(gid).packed[8:], "big")

    found = [((int(r["slid"]), guid(r["sgid"])), (int(r["dlid"]), guid(r["dgid"])))
             for r in records(fabric, "PR")]
    assert sorted(found) == sorted((source, target) for source in ends for target in ends)


def test_inform_info_records(shared):
    fabric, nodes = shared
    subscriber = fabric.subscriber("host2-0", InformInfo(number=1000))
    for number in range(1001, 1040):
        subscriber.subscribe(InformInfo(number=number))
    found = records(fabric, "IIR")
    assert sorted(int(r["trap_num"]) for r in found) == list(range(1000, 1040))
    assert {ipaddress.IPv6Address(r["SubscriberGID"]).packed for r in found} == {
        nodes["host2-0"].gid}


def test_without_the_layer_a_table_is_cut_short(fabric):
    fabric.start_sm(plugins=())
    assert len(records(fabric, "NR")) == 1


@pytest.mark.parametrize("flow", "cvasm")
def test_osmtest(make_fabric, flow):
    fabric = make_fabric(rmpp=True)
    sm = fabric.start_sm(plugins=(), conf=PATIENT)
    # The SA logs the bad requests that osmtest sends on purpose.
    sm.expect_errors("ERR (1A0[24]|1B01|1B1[012]|1B2[4568]|1F[01]9|2109|280A|4307|460[8B])")
    guid = hex(fabric.node("host1-0").port_guid)
    for step in dict.fromkeys("c" + flow):  # the others need the inventory that "c" writes
        result = fabric.run("host1-0", "osmtest", "-g", guid, "-f", step,
                            *(["-s1"] if step == "s" else []), timeout=300)
        assert re.search(r'OSMTEST: TEST ".*" PASS', result.stdout), result.stdout[-2000:]
    inventory = (fabric.folder / "osmtest.dat").read_text()
    assert inventory.count("DEFINE_NODE") == 17
    assert inventory.count("DEFINE_PATH") == 17 * 17


@pytest.mark.expect_errors(r"ERR 3113: .*SubnTrap")
def test_handover_needs_no_trap_repress(make_fabric):
    fabric = make_fabric(rmpp=True, strict=False)
    old = fabric.start_sm(conf={"sm_priority": 1})
    new = fabric.start_sm("host2-0", conf={"sm_priority": 0}, wait=False)
    new.wait_standby()
    new.send_conf(sm_priority=9)
    new.wait_master()
    old.wait_standby()
    assert fabric.probe.sm_lid == fabric.node("host2-0").lid


def test_a_daemon_with_the_plugin_reports_and_exits_in_a_flood(make_fabric):
    fabric = make_fabric(rmpp=True)
    sm = fabric.start_sm(daemon=True, conf=PATIENT)
    subscriber = fabric.subscriber("host1-0")
    port, sm_lid = fabric.port("leaf1", 2), fabric.probe.sm_lid
    for _ in range(5000):  # unpaced, which deadlocks umad2sim
        fabric.send_trap(port.notice(), sm_lid)
    fabric.ping_sa()
    assert subscriber.wait_reports(1, port)
    sm.send_signal(signal.SIGTERM)
    while sm.poll() is None:
        fabric.send_trap(port.notice(), sm_lid)
    sm.stopped = True
    assert sm.wait() == 0


@pytest.mark.parametrize("faults", ["clean", "loss"])
def test_selene(make_fabric, faults):
    path = Path(os.environ.get("TG_FABRICS", "")) / "selene.compute.topo"
    if not os.environ.get("TG_FABRICS"):
        pytest.skip(f"set TG_FABRICS to a folder with {path.name}")
    fabric = make_fabric(from_file(path), rmpp=True)
    sm = fabric.start_sm(plugins=(), conf=PATIENT, env=QUICK_ACKS, wait=False)
    sm.log.wait("SUBNET UP", timeout=600)
    fabric.faults = FAULTS[faults]
    guids = re.findall(r"^(?:switch|ca)guid=(0x\w+)", fabric.topology.text, re.M)
    found = records(fabric, "NR", node="", timeout=4 * TIMEOUT)
    assert len(found) == len({r["lid"] for r in found}) == 5007
    assert {int(r["node_guid"], 0) for r in found} == {int(guid, 0) for guid in guids}
