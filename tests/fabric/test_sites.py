# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What real sites have: several OpenSMs with one opensm.conf, partitions, and odd settings."""

import json

import pytest

from harness import Log, wait_for
from harness.errors import LISTENER, REPORT_FAILED
from links import disable, events, wait_event, wait_off
from steps import NO_REMINDERS, flood

FILES = "journal", "metrics_file", "state_file", "history_file"


def two_sms(make_fabric, folder, name):
    """As on a host with a port in each of two fabrics."""
    options = {key: folder / f"{key}{name}" for key in FILES} | {"metrics_interval": "100ms"}
    fabrics = make_fabric(), make_fabric()
    first = fabrics[0].start_sm("host0-0", options=options)
    wait_for(lambda: len(list(folder.glob("*.lock"))) == len(FILES), "the first's claims")
    return fabrics, first, fabrics[1].start_sm("host0-1", options=options)


def guid(sm):
    return sm.ask("status")[0]["sm"]["guid"]


def test_each_sm_has_its_own_files_by_its_guid(make_fabric, tmp_path):
    _, *sms = two_sms(make_fabric, tmp_path, "-{GUID}")
    for sm in sms:
        sm.ask("mute", port="leaf1/1", seconds=60, note=guid(sm))
    for sm in sms:
        for key in FILES:
            Log(tmp_path / f"{key}-{guid(sm)}").wait(guid(sm))
        assert not events(sm, "error")


def test_a_second_writer_leaves_the_files_alone(make_fabric, tmp_path):
    fabrics, first, second = two_sms(make_fabric, tmp_path, "")
    wait_event(second, "error", len(FILES))
    assert {one["detail"].partition(" is in use by another process")[0]
            for one in events(second, "error")} == set(FILES)
    first.ask("mute", port="leaf1/1", seconds=60, note="of the first")
    disable(second, ("leaf1", 2), note="of the second")
    wait_off(fabrics[1], second, ("leaf1", 2))
    assert second.ask("history")[0]["file"] is None
    first_guid = guid(first)
    first.close()
    second.close()
    assert {path.name for path in tmp_path.iterdir()} == {*FILES, "state_file.inventory"}
    for key in FILES:
        text = (tmp_path / key).read_text()
        assert (first_guid if key == "metrics_file" else "of the first") in text
        assert "of the second" not in text


# Only on ibsim does a listener pose as an SM, and so get asked for its SMInfo.
@pytest.mark.expect_errors(LISTENER, "ERR 3111")
@pytest.mark.parametrize("rmpp", [False, True])
def test_listen_costs_opensm_no_error_and_notices_a_restart(make_fabric, rmpp):
    fabric = make_fabric(rmpp=rmpp)
    sm = fabric.start_sm(conf={"log_flags": "0x0b"})
    # With these the SA's table is longer than one MAD.
    fabric.subscriber("host1-1")
    fabric.subscriber("host1-1")
    listener = fabric.spawn("host1-1", "trapguard", "listen", "--check-interval", "10ms")
    sm.wait_log("Returning 5 records", 3)
    assert not sm.log.lines("ERR 4C") and listener.poll() is None
    assert "again" not in listener.stderr.text()
    sm = fabric.restart_sm(sm)
    listener.stderr.wait("subscribed again")
    assert listener.stop() == 0


@pytest.mark.parametrize("retries", [1, 3, 7])
def test_the_kernels_resends_end_before_the_next_report(make_fabric, retries):
    fabric = make_fabric(rmpp=True)
    sm = fabric.start_sm(options={"report_timeout": "400ms", **NO_REMINDERS},
                         conf={"transaction_retries": retries})
    sm.expect_errors(REPORT_FAILED)
    subscriber = fabric.subscriber("host0-1", silent=True)
    flood(fabric, fabric.port("leaf1", 1), 1)
    wait_for(lambda: len({one.packet.mad.tid for one in subscriber.reports()}) == 3, "three tries")
    tids = [one.packet.mad.tid for one in subscriber.reports()]
    assert tids[:2 * retries + 2] == sorted(sorted(set(tids))[:2] * (retries + 1))


def test_a_subscriber_that_stays_silent_is_dropped(fabric):
    sm = fabric.start_sm(options={"report_timeout": "50ms", "subscriber_timeout": "500ms"})
    sm.expect_errors(REPORT_FAILED)
    old, new = fabric.subscriber("host0-1", silent=True), fabric.subscriber("host0-1")
    flood(fabric, fabric.port("leaf1", 1), 1)
    assert f"QP {old.qp})" in wait_event(sm, "subscriber")["detail"]
    assert [one["qpn"] for one in sm.ask("subscribers")] == [new.qp]
    tries = len(old.reports())
    flood(fabric, fabric.port("leaf1", 2), 1)
    new.wait_reports(2)
    assert len(old.reports()) == tries


def test_it_says_when_no_pkey_is_shared(fabric):
    partitions = fabric.folder / "limited.partitions"
    partitions.write_text("Default=0x7fff : ALL=limited, SELF=full;\n")
    sm = fabric.start_sm(conf={"partition_config_file": partitions})
    subscriber = fabric.subscriber("host0-1")
    flood(fabric, fabric.port("leaf1", 1), 3)
    wait_for(lambda: sm.ask("subscribers")[0]["no_shared_pkey"] == 3, "three Reports withheld")
    assert "no P_Key is shared" in sm.cli("subscribers").stdout
    event = wait_event(sm, "subscriber")
    assert 'no P_Key is shared by "host0-1"' in event["detail"] and "leaf1" in event["detail"]
    assert events(sm, "subscriber") == [event] and not subscriber.reports()


@pytest.mark.parametrize("conf, options, words", [
    ({"subnet_timeout": 20}, {}, None), ({"subnet_timeout": 21}, {}, "subnet_timeout 21"),
    ({"sweep_on_trap": False}, {}, "sweep_on_trap"), ({}, {"on_errors": "disable"}, "FALSE"),
    ({"babbling_port_policy": True}, {"max_disables": 0}, "max_disables"),
    ({}, {"min_uplinks": "100%"}, "min_uplinks"), ({"routing_engine": "lash"}, {}, "lash")])
def test_doctor_warns_of_settings_that_defeat_the_policy(fabric, conf, options, words):
    sm = fabric.start_sm(conf=conf, options=options)
    findings = json.loads(sm.cli("doctor", "--json").stdout)["findings"]
    assert [(one["result"], words in one["message"]) for one in findings
            if one["check"] == "settings"] == ([("warning", True)] if words else [])
