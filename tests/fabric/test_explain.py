# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""`trapguard explain`, on the cable between leaf1/5 and spine0/3 unless a test says otherwise."""

import itertools
import json
import re
import signal

import pytest

from harness import mad, wait_for
from links import babble, sweep
from steps import POLICY_ON, flood, set_counters, wait_active, wait_disabled

HERE = "host0-1"
PERFORMANCE = 4
PORT_COUNTERS, PORT_COUNTERS_EXTENDED = 0x12, 0x1D


def start(fabric, port="leaf1/5", *options):
    return fabric.spawn(HERE, "trapguard", "--socket", fabric.sms[0].socket, "explain", port,
                        "--interval", "10ms", *options)


def finish(process):
    assert process.wait() == 0, process.stderr.text()
    return process.stdout.text()


def explain(fabric, port="leaf1/5", *options):
    return json.loads(finish(start(fabric, port, "--json", *options)))


def causes(record):
    return [hint["cause"] for hint in record["hints"]]


def explain_while(fabric, change, *options):
    """Changes counters all the time, so that some change falls between the two readings."""
    process = start(fabric, "leaf1/5", "--interval", "500ms", *options)
    wait_for(lambda: change() or process.poll() is not None, "explain to end")
    return finish(process)


def test_history_and_both_ends_of_a_sound_cable(fabric):
    sm = fabric.start_sm()
    flood(fabric, fabric.port("leaf1", 5), 11, 131)
    flood(fabric, fabric.port("leaf2", 5), 11)
    wait_for(lambda: [e for e in sm.ask("events") if e["event"] == "noisy"][1:], "the events")
    wait_for(lambda: not fabric.routed_lids(fabric.port("leaf2", 5)), "the new routes")
    record = explain(fabric)

    assert (record["version"], record["interval"]) == (1, 0.01)
    assert record["port"]["traps"] == {"129": 0, "130": 0, "131": 11}
    assert "noisy" in [event["event"] for event in record["events"]]
    assert {event["name"] for event in record["events"]} == {"leaf1"}
    assert [end["label"] for end in record["ends"]] == ["leaf1/5", "spine0/3"]
    for end in record["ends"]:
        assert end["problem"] is None
        assert end["link"] == end["link_before"] == {
            "state": "Active", "physical_state": "LinkUp", "width": "4x", "speed": "SDR",
            "operational_vls": 8}
        assert end["counters"]["symbol_error"] == {"value": 0, "bits": 16, "change": "steady",
                                                   "delta": 0}
        assert end["counters"]["port_rcv_packets"]["bits"] == 64
    assert causes(record) == ["no_evidence"]
    assert "QoS" in record["hints"][0]["advice"]


def test_growing_errors_at_the_far_end_blame_the_cable(fabric):
    fabric.start_sm()
    set_counters(fabric, LocalLinkIntegrityErrors=15)
    values = itertools.count(100, 100)  # each step is more than a sound link may count

    def grow():
        set_counters(fabric, '"spine0"[3]', SymbolErrorCounter=next(values))

    text = wait_for(lambda: (text := explain_while(fabric, grow)) and "grew" in text and text,
                    "growth between the readings")
    assert re.search(r"^symbol_error +0 +\d+ \(\+\d+\)$", text, re.M)
    assert re.search(r"^local_link_integrity_errors +15 stuck +0$", text, re.M)
    assert re.search(r"^Hint: the cable\n  symbol_error grew by \d+ at spine0/3\.$", text, re.M)
    assert "link_downed" not in text


def test_a_smaller_reading_is_no_growth(fabric):
    fabric.start_sm()
    values = itertools.count(40000, -1)

    def shrink():
        set_counters(fabric, SymbolErrorCounter=next(values))

    def seen():
        record = json.loads(explain_while(fabric, shrink, "--json"))
        return record["ends"][0]["counters"]["symbol_error"]["change"] != "steady" and record

    shrink()
    record = wait_for(seen, "a change between the readings")
    counter = record["ends"][0]["counters"]["symbol_error"]
    assert (counter["change"], counter["delta"]) == ("reset", None)
    assert causes(record) == ["earlier_errors"]


def test_mismatched_vls(fabric):
    fabric.start_sm()
    fabric.run(HERE, "ibportstate", fabric.port("spine0").lid, 3, "vls", 2)
    [hint] = explain(fabric)["hints"]
    assert (hint["cause"], hint["evidence"]) == ("vl_mismatch", "leaf1/5 has 8 and spine0/3 has 2")


@pytest.mark.parametrize("rmpp", [False, True], ids=["plain", "rmpp"])
def test_a_host_behind_a_disabled_link(make_fabric, rmpp):
    fabric = make_fabric(rmpp=rmpp)
    sm = fabric.start_sm(conf=POLICY_ON)
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 251)
    wait_disabled(fabric, port)
    sm.wait_log("trapguard: disabled")
    wait_for(lambda: sm.ask("port", port="leaf1/2")[0]["state"] == "disabled", "the row")
    process = start(fabric, "leaf1/2")
    text = finish(process)
    assert "Cannot read host1-1/1: no answer" in text
    assert re.search(r"^physical state +\w+ +-$", text, re.M)
    assert "mad_rpc" not in process.stderr.text()


def test_a_port_without_a_cable(fabric):
    fabric.start_sm()
    [end] = explain(fabric, "leaf1/9")["ends"]
    assert (end["link"]["state"], end["link"]["width"]) == ("Down", None)
    assert "No other end is known" in finish(start(fabric, "leaf1/9"))


def test_without_a_local_port_the_rest_is_shown(fabric):
    fabric.start_sm()
    flood(fabric, fabric.port("leaf1", 5), 3)
    process = start(fabric, "leaf1/5", "-C", "absent")
    text = finish(process)
    assert "no InfiniBand port on adapter 'absent'" in process.stderr.text()
    assert "traps 129: 3," in text
    assert text.count("no local InfiniBand port could be opened") == 2
    assert "leaf1/5 could not be read; spine0/3 could not be read" in text


def test_a_fabric_that_falls_silent(fabric):
    """A stopped ibsim neither answers a request nor hands it back."""
    fabric.start_sm()
    fabric.sim.start_capture()
    process = start(fabric, "leaf1/5", "--json", "--interval", "5s")
    wait_for(lambda: sum(sent.attribute == PORT_COUNTERS_EXTENDED
                         for sent in fabric.sim.captured()) >= 2, "the first readings")
    fabric.sim.freeze()
    try:
        process.stdout.wait(r'"hints".*}$')
    finally:
        fabric.sim.send_signal(signal.SIGCONT)
    for end in json.loads(process.stdout.text())["ends"]:
        assert end["problem"] == "it stopped answering"
        assert end["counters"]["symbol_error"]["change"] is None
        assert end["link"]["state"] == "Active"


@pytest.mark.parametrize("option", ["--m-key", "--m-key-file"])
def test_it_asks_first_only_reads_and_sends_the_m_key(fabric, option):
    key, file = "0x1122334455667788", fabric.folder / "key"
    file.write_text(key)
    fabric.start_sm(options={"poll_interval": 0})
    fabric.sim.start_capture()
    explain(fabric, "leaf1/5", option, key if option == "--m-key" else file)
    sent = fabric.sim.captured()
    counters = [one for one in sent if one.mgmt_class == PERFORMANCE]
    smps = [one for one in sent if one.mgmt_class == 1]
    assert [one.attribute for one in counters] == (
        [mad.CLASS_PORT_INFO] * 2 + [PORT_COUNTERS, PORT_COUNTERS_EXTENDED] * 4)
    assert {one.method for one in counters + smps} == {mad.GET}
    assert {one.pack()[24:32].hex() for one in smps} == {"1122334455667788"}


@pytest.mark.parametrize("arguments, status, message", [
    ([], 2, "a port is needed"),
    (["leaf1/5", "nowhere/6"], 1, "nowhere/6"),
    (["leaf1/5", "--interval", "0"], 2, "--interval takes a time from 10ms to 1h, not '0'"),
    (["leaf1/5", "--m-key", "secret"], 2, "--m-key takes a 64-bit number, such as 0x1\n"),
    (["nowhere/5"], 1, "nowhere/5"),
])
def test_mistakes(fabric, arguments, status, message):
    sm = fabric.start_sm()
    result = fabric.run(HERE, "trapguard", "--socket", sm.socket, "explain", *arguments, check=False)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr


def test_a_ticket_has_all_that_a_technician_needs(fabric):
    sm = fabric.start_sm(conf=POLICY_ON)
    set_counters(fabric, SymbolErrorCounter=4211)
    sm.cli("disable", "leaf1/5", "--note", "reseated both ends")
    sm.cli("release", "leaf1/5")
    wait_active(fabric, ("leaf1", 5))
    sweep(sm)
    assert f"    trapguard disable {fabric.topology.guid('leaf1'):#018x}/5\n" in finish(start(fabric, "leaf1/5", "--ticket"))
    babble(fabric, sm, ("leaf1", 5))

    text = finish(start(fabric, "leaf1/5", "--ticket"))
    sections = {title: " ".join(body.split())
                for title, body in re.findall(r"^(\w.*)\n((?:  .*\n)+)", text, re.M)}
    assert re.fullmatch(r"port 5 of switch leaf1 \(GUID \w+\) Caution: .* "
                        r"port 3 of switch spine0 \(GUID \w+\), switched off Caution: .*",
                        sections["Ends"])
    assert "129: 251" in sections["Evidence"] and "reached 4211" in sections["Evidence"]
    assert re.search("reseated both ends.* enabled: .* disabled: ", sections["Already tried"])
    assert "replace it" in sections["What to do"] and "trapguard disable" not in text
    sm.cli(*re.search(r"^    trapguard (release .* --check) 10m$", text, re.M)[1].split(), "100ms")
    wait_active(fabric, ("leaf1", 5))
