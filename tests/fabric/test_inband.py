# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard ports --inband, and the plugin's side of it."""

import json
import re
import struct
import subprocess
from datetime import datetime

import pytest

from harness import Client, Mad, fat_tree, wait_for
from harness.client import Packet
from harness.errors import MASTER_GONE
from harness.paths import RMPP_LAYER, TRAPGUARD
from harness.wait import TIMEOUT
from links import disable, sweep, wait_status
from steps import NO_REMINDERS, POLICY_ON, flood, switch_ports

KEY = 0x1122334455667788
ON = {"inband": "yes", **NO_REMINDERS}
CONF = {"sa_key": hex(KEY), "sweep_on_trap": False}
PORTS = ("trapguard", "ports", "--inband")
DATA, ACK, ABORT = 1, 2, 4
TABLE, COPY = 0x7467, 0x7468
BUSY, WRONG_KEY, NOT_MASTER, UNKNOWN_SM = 0x0001, 0x0100, 0x0200, 0x0400


class Requester(Client):
    """Speaks docs/protocols.md by hand, and acknowledges only when told to."""

    def __init__(self, fabric, node, lid=None):
        self.received = []
        super().__init__(fabric.sim.sockname, node)
        fabric.callback(self.close)
        self.route = (lid or self.sm_lid, self.lid, 1, 1)

    def request(self, tid, key=KEY, attribute=TABLE):
        self._send(tid, bytes(12), struct.pack(">B7xQ", 1, key), attribute)

    def acknowledge(self, tid, segment, window):
        self._send(tid, struct.pack(">BBBxII", 1, ACK, 1, segment, window), b"")

    def answers(self, tid):
        return [mad for mad in list(self.received) if mad.tid & 0xFFFFFFFF == tid]

    def wait(self, tid, kind=None):
        return wait_for(lambda: [mad for mad in self.answers(tid) if kind in (None, mad.body[1])],
                        f"an answer to request {tid}")[0]

    def _send(self, tid, rmpp, data, attribute=TABLE):
        mad = Mad(0x30, 1, attribute, tid=self.slot << 48 | tid, body=rmpp + b"\0\0\x14\x05" + data)
        self.send(Packet(mad, *self.route))

    def _dispatch(self, packet):
        self.received.append(packet.mad)


def start(fabric, node="", **conf):
    sm = fabric.start_sm(node, options=ON, conf={**CONF, **conf})
    sm.wait_log("in-band: serving")
    return sm


def fetch(fabric, *arguments, key=KEY, **how):
    return fabric.run("host1-0", *PORTS, "--sa-key", hex(key), *arguments, **how)


def rows(fabric, **how):
    return json.loads(fetch(fabric, "--json", **how).stdout)["ports"]


def failure(result):
    assert (result.returncode, result.stdout) == (1, "")
    return result.stderr


def assert_as_on_socket(sm, table):
    """Rates decay, ports fall quiet, and a time may round to the next millisecond."""
    expected = {(row["guid"], row["port"]): row for row in sm.ask("ports")}
    assert sorted((row["guid"], row["port"]) for row in table) == sorted(expected)
    for row in table:
        other = expected[row["guid"], row["port"]]
        assert row.keys() == other.keys()
        for key in ("first", "last"):
            times = [datetime.fromisoformat(each[key][:-1]) for each in (row, other)]
            assert abs((times[0] - times[1]).total_seconds()) < 1
        assert lasting(row) == lasting(other)


def lasting(row):
    passing = {"rate", "first", "last", "since", "run"}
    return {key: lasting(value) if isinstance(value, dict) else
            "quiet" if value == "active" else value
            for key, value in row.items() if key not in passing}


@pytest.fixture
def large(make_fabric):
    """A fabric in which each of 2,316 switch ports has sent a trap."""
    fabric = make_fabric(fat_tree(leaves=12, spines=8, hosts=1, links=12), rmpp=True)
    start(fabric)
    fabric.raise_traps(port.notice(129 + port.number % 3) for port in switch_ports(fabric))
    wait_for(lambda: len(fabric.sms[0].ask("ports")) == 2316, "every port in the ledger")
    return fabric


@pytest.fixture
def small(make_fabric):
    return make_fabric(rmpp=True)


@pytest.mark.parametrize("faults", [{}, {"LOSS": "5"}, {"DUPLICATE": "5", "REORDER": "5"}],
                         ids=["clean", "loss", "disorder"])
def test_thousands_of_rows(large, faults):
    table = rows(large, env={f"IBSIM_RMPP_{key}": value for key, value in faults.items()})
    assert len(table) == 2316
    assert_as_on_socket(large.sms[0], table)


def test_same_output_as_over_the_socket(small, tmp_path):
    sm = start(small, **POLICY_ON)
    wait_status(sm, "OK")
    assert fetch(small).stdout == sm.cli("ports").stdout
    port = small.port("leaf2", 5)
    flood(small, port, 251)
    flood(small, small.port("leaf1", 2), 3, number=131)
    wait_for(lambda: any(row["state"] == "disabled" for row in sm.ask("ports")), "the disable")
    assert_as_on_socket(sm, rows(small))
    wait_for(lambda: fetch(small).stdout == sm.cli("ports").stdout, "the same text")

    names = tmp_path / "names"
    names.write_text(f'{port.node.guid:#x} "rack 7"\n')
    assert "rack 7" in fetch(small, "--node-name-map", names, "-C", "ibsim0", "-P", "1").stdout


def test_clients_that_stop_answering(large):
    stalled = Requester(large, "host2-0")
    stalled.request(1)
    stalled.wait(1, DATA)
    stalled.acknowledge(1, 1, 65)
    assert len(rows(large)) == 2316
    stalled.wait(1, ABORT)
    assert max(int.from_bytes(mad.body[4:8], "big") for mad in stalled.answers(1)) == 65

    for tid in range(2, 8):
        stalled.request(tid)
    assert [stalled.wait(tid).status for tid in range(2, 8)] == [0, 0, 0, 0, BUSY, BUSY]
    large.ping_sa()
    assert len(rows(large)) == 2316  # it asks again until a transfer is free
    for tid in range(2, 6):
        stalled.wait(tid, ABORT)


def test_only_the_live_key_gets_data(small):
    sm = start(small)
    small.trap(small.port("leaf1", 2))
    assert "must be the sa_key" in failure(fetch(small, key=1, check=False))
    assert "wants the SA key" in failure(small.run("host1-0", *PORTS, check=False))
    stranger = Requester(small, "host2-0")
    stranger.request(1, KEY ^ 1 << 63)
    refusal = stranger.wait(1)
    assert (refusal.status, any(refusal.body[16:])) == (WRONG_KEY, False)

    sm.reconfigure(sa_key="0x5")
    assert "refused the key" in failure(fetch(small, check=False))
    assert len(rows(small, key=5)) == 1


@pytest.fixture
def key_file(tmp_path):
    return tmp_path / "key"


def test_the_key_comes_from_a_file(small, key_file):
    start(small)
    for text in f"{KEY:#x}", f"#\r{KEY}\r", f"\ufeff# sa_key\r\n\r\n  {KEY:#X}\t# since May\r\n":
        key_file.write_bytes(text.encode())
        assert "No cable" in small.run("host1-0", *PORTS, "--sa-key-file", key_file).stdout


@pytest.mark.parametrize("content, message", [
    (None, "No such file"), (b"# none\n", "holds no key"), (b"\nsecret\n", "line 2: expected"),
    (b"0x1\n0x2\n", "lines 1 and 2"), (b"0x10000000000000000", "64-bit"),
    ("0x1".encode("utf-16"), "not plain text"), (b"1" + b" " * 4096, "over 4096 bytes")],
    ids=["missing", "empty", "word", "two", "long", "utf16", "large"])
def test_a_bad_key_file(key_file, content, message):
    if content:
        key_file.write_bytes(content)
    for command in "ports --inband --sa-key-file", "listen --sa-key-file", "explain a --m-key-file":
        error = failure(subprocess.run([TRAPGUARD, *command.split(), key_file], text=True,
                                       capture_output=True, timeout=TIMEOUT))
        assert message in error and str(key_file) in error and "secret" not in error


def cables(table):
    return {(row["name"], row["port"], row["peer"] and row["peer"]["name"]) for row in table}


def divide(sm, guids, default, **conf):
    """host1-0, which asks, and host1-1 are one tenant. host1-2 is another."""
    def members(*hosts):
        return ", ".join(f"{guids[host]}=full" for host in hosts)

    (sm.folder / "partitions.conf").write_text(
        f"Default=0x7fff : {default};\n"
        f"ours=0x10 : {members('host1-0', 'host1-1')};\n"
        f"theirs=0x20 : {members('host1-2')};\n")
    sm.reconfigure(**conf)


@pytest.mark.parametrize("both", [False, True], ids=["one_pkey", "both_pkeys"])
def test_the_default_key_shows_what_shares_a_pkey(small, both):
    sm = start(small, sa_key="0x1", allow_both_pkeys=both)
    for end in [("host1-1", 1), ("host1-2", 1), *(("leaf1", number) for number in (2, 3, 5))]:
        flood(small, small.port(*end), 1)
    disable(sm, ("leaf1", 4))
    sweep(sm)
    guids = {f"host1-{n}": hex(small.node(f"host1-{n}").port_guid) for n in range(3)}
    everything = cables(sm.ask("ports"))
    assert ("leaf1", 4, "host1-3") in everything

    divide(sm, guids, "ALL=limited, SELF=full")
    result = fetch(small, "--json", key=1)
    assert cables(json.loads(result.stdout)["ports"]) == {("host1-1", 1, None)}
    assert json.loads(result.stdout)["filtered"] and "share a P_Key" in result.stderr
    assert "may see" in fetch(small, "host1-2", key=1).stdout

    divide(sm, guids, "ALL=limited, ALL_SWITCHES=full, SELF=full")
    assert cables(rows(small, key=1)) == {
        ("host1-1", 1, "leaf1"), ("leaf1", 2, "host1-1"), ("leaf1", 4, None),
        ("leaf1", 5, "spine0")}

    divide(sm, guids, f"ALL=limited, SELF=full, {guids['host1-0']}=full")
    result = fetch(small, "--json", key=1)
    assert cables(json.loads(result.stdout)["ports"]) == everything
    assert "filtered" not in result.stdout and not result.stderr

    divide(sm, guids, "ALL=limited, SELF=full", sa_key=hex(KEY))
    assert cables(rows(small)) == everything


def test_notes_need_a_secret_key(small):
    sm = start(small, sa_key="0x1")
    for order in "disable leaf1/2", "disable leaf1/3", "mute leaf1/4 1h", "drain leaf1/5":
        sm.cli(*order.split(), "--note", "private")
    flood(small, small.port("leaf1", 3), 1)
    sm.cli("release", "leaf1/3")
    table = rows(small, key=1)
    assert cables(table) == cables(sm.ask("ports")) and len(table) == 4
    assert "private" not in str(table) and not re.search(r"\buid", str(table))
    assert "ordered by an operator" in fetch(small, key=1).stdout

    sm.reconfigure(sa_key=hex(KEY))
    assert small.run("host1-0", *PORTS, "--all", "--sa-key", hex(KEY)).stdout.count("private") == 3


@pytest.mark.parametrize("ignore", [False, True], ids=["listed", "ignore_other_sm"])
def test_a_host_with_no_sm_gets_no_copy(small, ignore):
    start(small, ignore_other_sm=ignore)
    stranger = Requester(small, "host2-0")
    stranger.request(1, attribute=COPY)
    refusal = stranger.wait(1)
    assert (refusal.status, any(refusal.body[16:])) == (UNKNOWN_SM, False)


def test_off_by_default(small):
    small.start_sm(conf=CONF)
    assert "trapguard.inband=yes" in failure(fetch(small, check=False))


def test_no_sm(small):
    assert "knows of no SM" in failure(fetch(small, check=False))
    start(small).close()
    assert "is not up" in failure(fetch(small, check=False))


def test_waits_for_a_master_that_restarts(small):
    sm = start(small)
    sm.close()
    small.sim.start_capture()
    client = small.spawn("host1-0", *PORTS, "--sa-key", hex(KEY))
    wait_for(lambda: client.poll() is not None or
             len({mad.tid for mad in small.sim.captured() if mad.mgmt_class == 0x30}) > 2,
             "three tries")
    small.restart_sm(sm)
    assert (client.wait(), client.stderr.text()) == (0, "")


@pytest.mark.expect_errors(MASTER_GONE)
def test_follows_the_master(small):
    master = start(small, "host0-0", sm_priority=10)
    standby = small.start_sm("host2-3", options=ON, conf={**CONF, "sm_priority": 1}, wait=False)
    standby.wait_standby()
    standby.wait_log("in-band: serving")
    flood(small, small.port("leaf1", 2), 1)
    assert [row["port"] for row in rows(small)] == [2]
    direct = Requester(small, "host2-0", small.node("host2-3").lid)
    direct.request(1)
    assert direct.wait(1).status == NOT_MASTER

    master.close()
    wait_for(lambda: fetch(small, check=False).returncode == 0, "the new master to answer")
    standby.wait_master()
    flood(small, small.port("leaf1", 3), 1)
    assert [row["port"] for row in rows(small)] == [3]


def test_sigterm_in_mid_transfer(large):
    stalled = Requester(large, "host2-0")
    client = large.spawn("host1-0", *PORTS, "--sa-key", hex(KEY), "--json",
                         env={"IBSIM_RMPP_LOSS": "30"})
    stalled.request(1)
    stalled.wait(1, DATA)
    stalled.acknowledge(1, 1, 1 << 20)
    wait_for(lambda: len(stalled.answers(1)) > 3000, "the transfer to be under way")
    large.sms[0].close()
    # Loss slows the client, but it may still have been quicker than we were.
    if client.wait() == 0:
        assert len(json.loads(client.stdout.text())["ports"]) == 2316
    else:
        assert (client.wait(), client.stdout.text()) == (1, "")
        assert "the SM at LID" in client.stderr.text()


@pytest.mark.parametrize("inband", ["yes", "no"])
def test_plain_simulator_is_left_alone(fabric, inband):
    sm = fabric.start_sm(options={"inband": inband}, conf=CONF)
    if inband == "yes":
        sm.wait_log("no in-band service.*ibsim-rmpp")
    assert "needs RMPP" in failure(fetch(fabric, check=False))
    assert "without RMPP" in failure(fetch(fabric, check=False, preload=[str(RMPP_LAYER)]))
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 2)
    fabric.trap(port)
    subscriber.wait_reports(1, port)


@pytest.mark.parametrize("arguments, message", [
    (("--sa-key", "1"), "only with --inband"),
    (("--sa-key-file", "key"), "only with --inband"),
    (("--inband", "--sa-key", "1", "--sa-key-file", "key"), "not both"),
    (("--inband", "--sa-key", "secret"), "64-bit number"),
])
def test_mistakes(small, arguments, message):
    result = small.run("host1-0", "trapguard", "ports", *arguments, check=False)
    assert result.returncode == 2
    assert message in result.stderr and "secret" not in result.stderr
