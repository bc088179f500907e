# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The plugin's options in opensm.conf, and its life beside another plugin."""

import pytest

from harness import Log, fat_tree
from steps import drain, event, flood, switch_ports


def test_the_plugins_name_alone_is_a_working_set_up(fabric):
    sm = fabric.start_sm()
    assert "event_plugin_options" not in sm.conf_path.read_text()
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 5)
    fabric.trap(port)
    subscriber.wait_reports(1, port)
    assert len(sm.log.lines("trapguard: started")) == 1
    assert not sm.log.lines("trapguard: option: ")


@pytest.mark.parametrize("word, allowed", [
    ("trapguard.report_intreval=1s", "report_interval"),
    ("trapguard.report_interval=soon", "duration"),
    ("trapguard.report_interval", "duration"),
    ("trapguard.report_rate=0", "from 1 to"),
    ("trapguard.report_window=-1", "from 1 to"),
    ("trapguard.max_in_flight=100000", "to 500"),
    ("trapguard.report_rate=%s%n", "from 1 to"),
])
def test_wrong_word_is_logged_and_the_rest_still_applies(fabric, word, allowed):
    sm = fabric.start_sm(conf={"event_plugin_options": f"{word} trapguard.report_timeout=1m"})
    [line] = sm.wait_log("trapguard: option: ")
    assert word in line and allowed in line

    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 5)
    flood(fabric, port, 10)
    assert len(subscriber.wait_reports(10, port)) == 10


def test_subscribers_beyond_the_limit_do_not_disturb_the_others(fabric):
    fabric.start_sm(options={"max_subscribers": 2})
    first = [fabric.subscriber(f"host2-{index}") for index in range(2)]
    drain(fabric, *first)
    extra = fabric.subscriber("host1-0")
    drain(fabric, *first)
    assert not extra.reports()


def test_more_ports_than_the_limit_are_all_repressed(make_fabric):
    fabric = make_fabric(fat_tree(leaves=8, spines=4, hosts=1, links=4))
    sm = fabric.start_sm(options={"max_ports": 64})
    assert not sm.log.lines("trapguard: option: ")
    subscriber = fabric.subscriber("host2-0")
    for port in switch_ports(fabric):
        flood(fabric, port, 1)
    subscriber.wait_reports(64)


@pytest.mark.parametrize("plugins", [("trapguard", "recorder"), ("recorder", "trapguard")],
                         ids="-then-".join)
def test_other_plugin_keeps_its_words_and_gets_the_reported_traps(fabric, plugins):
    words = "--verbose trapguard.report_interval=1h recorder.report_rate=0 trapguardian=1"
    sm = fabric.start_sm(plugins=plugins, conf={"event_plugin_options": words})
    record = Log(sm.folder / "recorder.log")
    assert record.wait("^options ") == [f"options {words}"]
    assert not sm.log.lines("trapguard: option: ")
    record.wait("^subnet up")

    port = fabric.port("leaf1", 5)
    flood(fabric, port, 100)
    sm.wait_log(event("noisy", port))
    flood(fabric, port, 1, 131)
    flood(fabric, port, 1, 256)
    record.wait("^trap (129|131|256) ", 12)
    sm.close()
    about = f"lid {port.lid} port 5 issuer {port.node.port_guid:#x}"
    assert sorted(record.lines("^trap (129|131|256) ")) == [
        f"trap {number} {about}" for number in [129] * 10 + [131, 256]]
