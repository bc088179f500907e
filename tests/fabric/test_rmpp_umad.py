# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""libibrmpp-umad on ibsim, mostly through its example."""

import errno
import os
import stat
import struct
import sys

import pytest

from harness.paths import BUILDDIR, RMPP_LAYER
from harness.topology import fat_tree

LIST_NODES = BUILDDIR / "rmpp/umad/list-nodes"
LIBRARY = BUILDDIR / "rmpp/umad/.libs/libibrmpp-umad.so"
LAYER = [str(RMPP_LAYER)]
RECORD_SIZE = 112
PCAP_HEADER, PCAP_RECORD, MAD_AT = 24, 322, 60


def list_nodes(fabric, *arguments, before=(), **kwargs):
    return fabric.run("host1-1", *before, LIST_NODES, *arguments, preload=LAYER, **kwargs)


def whole_table(fabric):
    names = {name for name, _ in fabric.topology.peers}
    return sorted(f"{node.lid} {node.port_guid:#018x} {node.name}"
                  for node in map(fabric.node, names))


def captured(path):
    body = path.read_bytes()[PCAP_HEADER:]
    assert len(body) % PCAP_RECORD == 0
    return [body[at + MAD_AT:at + MAD_AT + 256] for at in range(0, len(body), PCAP_RECORD)]


@pytest.mark.parametrize("loss", ["0", "5%"])
def test_a_table_of_several_windows(make_fabric, loss):
    fabric = make_fabric(fat_tree(leaves=12, hosts=20, links=1))
    fabric.start_sm(plugins=(), preload=LAYER)
    result = list_nodes(fabric, env={"IBSIM_RMPP_LOSS": loss, "IBSIM_RMPP_SEED": "1"})
    assert sorted(result.stdout.splitlines()) == whole_table(fabric)


def test_the_capture_holds_the_exchange(fabric):
    fabric.start_sm(plugins=(), preload=LAYER)
    path = fabric.folder / "nodes.pcap"
    nodes = len(list_nodes(fabric, path).stdout.splitlines())
    request, *rest = captured(path)
    assert request[3] == 0x12
    numbers = {kind: {struct.unpack_from(">I", mad, 28)[0] for mad in rest
                      if (mad[3], mad[25]) == kind} for kind in [(0x92, 1), (0x12, 2)]}
    count = -(-nodes * RECORD_SIZE // 200)
    assert numbers[0x92, 1] == set(range(1, count + 1))
    assert numbers[0x12, 2] >= {1, count}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_capture_that_fails_costs_no_transfer(fabric):
    fabric.start_sm(plugins=(), preload=LAYER)
    table = whole_table(fabric)
    os.mkfifo(fabric.folder / "unread")
    for path, before, message in [
            ("missing/nodes.pcap", (), "no capture: No such file"),
            ("unread", (), "no capture: No such device"),
            ("short.pcap", ("prlimit", "--fsize=2000"), "ended early: File too large")]:
        # prlimit would take a slot of the simulator, so only its child gets the preloads.
        preloads = fabric.sim.env("", LAYER)["LD_PRELOAD"]
        result = list_nodes(fabric, path, before=(*before, "env", f"LD_PRELOAD={preloads}"),
                            env={"LD_PRELOAD": "", "LC_ALL": "C"})
        assert sorted(result.stdout.splitlines()) == table
        assert message in result.stderr
    assert len(captured(fabric.folder / "short.pcap")) == (2000 - PCAP_HEADER) // PCAP_RECORD


def test_plain_umad2sim_is_refused(fabric):
    fabric.start_sm(plugins=())
    result = fabric.run("host1-1", LIST_NODES, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "needs libibsim-rmpp.so" in result.stderr


def test_a_port_without_an_sm(fabric):
    result = list_nodes(fabric, check=False, env={"LC_ALL": "C"})
    assert result.returncode == 1
    assert "cannot ask the SA: Network is down" in result.stderr


CLIENT = f"""
from ctypes import *
lib = CDLL({str(LIBRARY)!r})
class Options(Structure):
    _fields_ = [("ca", c_char_p), ("port", c_int), ("mgmt_class", c_uint8), ("version", c_uint8),
                ("oui", c_uint32), ("flags", c_uint32), ("methods", c_uint64 * 2)]
class Event(Structure):
    _fields_ = [("type", c_int), ("error", c_int), ("status", c_int), ("peer", c_uint32 * 16),
                ("user", c_void_p), ("message", c_void_p), ("length", c_size_t)]
class Patience(Structure):
    _fields_ = [("user", c_void_p), ("response_time", c_uint32), ("retries", c_uint32)]
transport, sa, event = c_void_p(), (c_uint32 * 16)(), Event()
def open_(**options):
    return lib.ibrmpp_umad_open(byref(transport), byref(Options(**options)))
def ask(mgmt_class=3, response_time=60000):
    mad = bytes([1, mgmt_class, 2, 0x12, *bytes(11), 1, 0, 0x11]).ljust(256, bytes(1))
    return lib.ibrmpp_umad_send(transport, sa, mad, c_size_t(256),
                                byref(Patience(None, response_time, 0)))
"""


def client(fabric, code, **kwargs):
    return fabric.run("host1-1", sys.executable, "-c", CLIENT + code, **kwargs).stdout.split()


def test_bad_options_are_told_apart(fabric):
    assert client(fabric, """
print(open_(mgmt_class=4), open_(mgmt_class=0x30), open_(mgmt_class=3, flags=2),
      open_(mgmt_class=3, ca=b"none"), open_(mgmt_class=3, port=99),
      open_(mgmt_class=0x30, oui=0x1405), ask(mgmt_class=3))
""", preload=LAYER) == [str(-code) for code in (errno.EPROTONOSUPPORT, errno.EINVAL, errno.EINVAL,
                                                errno.ENODEV, errno.ENODEV, 0, errno.EINVAL)]


def test_truncation_when_allowed_gives_zeros(fabric):
    fabric.start_sm(plugins=(), preload=LAYER)
    status, tail, before = client(fabric, """
open_(mgmt_class=3, flags=1), lib.ibrmpp_umad_sa_address(transport, sa), ask()
print(lib.ibrmpp_umad_wait(transport, byref(event), -1), string_at(event.message + 224, 32).hex(),
      string_at(event.message + 192, 32).hex())
""")
    assert (status, tail) == ("1", "00" * 32)
    assert before != tail


def test_flush_tells_of_a_send_that_failed(fabric):
    fabric.start_sm(plugins=(), preload=LAYER)
    assert client(fabric, """
open_(mgmt_class=3), lib.ibrmpp_umad_sa_address(transport, sa), ask()
print(lib.ibrmpp_umad_flush(transport, -1), lib.ibrmpp_umad_wait(transport, byref(event), 0))
lib.ibrmpp_umad_make_address(sa, (c_uint32 * 10)(1, 0, 0x3fff3fff))
print(ask(response_time=50), lib.ibrmpp_umad_flush(transport, -1))
""", preload=LAYER) == ["0", "0", "0", str(-errno.ETIMEDOUT)]
