# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Disabled links outlive OpenSM."""

import ctypes
import fcntl
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import Log, wait_for
from steps import POLICY_ON, event, flood, wait_active

SAMPLE = (Path(__file__).parent / "data" / "format-1.state").read_text()


def links(path):
    if not path.is_file():
        return None
    header, *lines = map(json.loads, path.read_text().splitlines())
    assert (header["format"], header["links"]) == ("trapguard-state", len(lines))
    return lines


def disable(fabric, sm, number=2):
    port = fabric.port("leaf1", number)
    sm.ask("disable", port=f"leaf1/{number}", note="ticket 42")
    sm.wait_log(event("disabled", port))
    return port


def test_links_reasons_and_counts_survive_kill_9(fabric):
    first = fabric.start_sm(conf=POLICY_ON)
    path = first.folder / f"trapguard-{first.ask('status')[0]['sm']['guid']}.state"
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 251)
    first.wait_log(event("disabled", port))
    disable(fabric, first, 3)
    wait_for(lambda: len(links(path)) == 2, "the second link")
    flood(fabric, port, 9, number=131)
    wait_for(lambda: links(path)[0]["traps"]["131"] == 9, "fresh counts, without an event")

    def table(sm):
        keys = ("guid", "name", "state", "reason", "traps", "reported")
        return {row["port"]: [row["peer"]["name"], *(row[key] for key in keys)]
                for row in sm.ask("ports")}

    before = table(first)
    second = fabric.restart_sm(first, kill=True)
    assert table(second) == before
    assert before[2][3:6] == ["disabled", "over 250 traps in a run",
                              {"129": 251, "130": 0, "131": 9}]
    assert "ticket 42" in before[3][4]


def test_a_link_is_released_after_a_restart(fabric):
    path = fabric.folder / "state"
    first = fabric.start_sm(options={"state_file": path})
    port, _ = disable(fabric, first, 2), disable(fabric, first, 3)
    second = fabric.restart_sm(first)
    before = len(fabric.sim.port_sets(port))
    second.ask("release", port="leaf1/2")
    assert not wait_for(lambda: fabric.sim.port_sets(port)[before:], "a Set")[0].refused
    wait_active(fabric, port)
    wait_for(lambda: [link["port"] for link in links(path)] == [3], "one link to be left")


def test_exit_writes_the_last_counts(fabric):
    path = fabric.folder / "state"
    sm = fabric.start_sm(options={"state_file": path})
    flood(fabric, disable(fabric, sm), 7)
    sm.close()
    assert links(path)[0]["traps"]["129"] == 7


def test_no_file_until_something_is_disabled(fabric):
    sm = fabric.start_sm()
    flood(fabric, fabric.port("leaf1", 2), 20)
    sm.close()
    assert not list(sm.folder.glob("*.state*"))


def test_format_1_is_loaded_and_kept(fabric):
    path = fabric.folder / "state"
    path.write_text(SAMPLE)
    sm = fabric.start_sm(options={"state_file": path})
    row = {row["port"]: row for row in sm.ask("ports")}[7]
    assert (row["state"], row["name"], row["peer"]["name"], row["since"][:19]) == (
        "disabled", 'old "leaf" é', "old host", "2023-11-14T22:14:20")
    assert row["traps"] == {"129": 5000000000, "130": 2, "131": 3}
    disable(fabric, sm)
    wait_for(lambda: len(links(path)) == 3, "the old links and the new one")
    assert json.loads(path.read_text().splitlines()[0])["version"] == 2
    assert path.with_suffix(".format-1").read_text() == SAMPLE


@pytest.mark.parametrize("text, why", [(SAMPLE[:-30], "line 3"), ("", "ends too early"),
                                       (" " * (33 << 20), "longer than 32 MiB")],
                         ids=["cut", "empty", "huge"])
def test_damaged_file_is_set_aside(fabric, text, why):
    path = fabric.folder / "state"
    path.write_text(text)
    path.with_suffix(".damaged").write_text("earlier")
    sm = fabric.start_sm(options={"state_file": path})
    assert sm.log.lines(rf"error: state_file is damaged .*{why}.*state\.damaged\.2")
    assert sm.ask("ports") == []
    assert path.with_suffix(".damaged").read_text() == "earlier"
    assert path.with_suffix(".damaged.2").read_text() == text
    disable(fabric, sm)
    wait_for(lambda: links(path), "a new file")


def test_newer_file_is_never_lost(fabric):
    path = fabric.folder / "state"
    text = '{"format":"trapguard-state","version":3}\nanything\n'
    path.write_text(text)
    sm = fabric.start_sm(options={"state_file": path})
    assert sm.log.lines("error: state_file is not loaded: its format is 3")
    assert path.read_text() == text
    disable(fabric, sm)
    sm.wait_log("set aside as .*state.newer")
    wait_for(lambda: links(path), "a new file")
    assert path.with_suffix(".newer").read_text() == text


def test_file_that_comes_late_is_merged_before_it_is_written(fabric):
    path = fabric.folder / "state"
    os.mkfifo(path)
    sm = fabric.start_sm(options={"state_file": path})
    port = disable(fabric, sm)
    # Its second link is now the one that we have just disabled.
    text = SAMPLE.replace("0xf002c90000970000", f"{port.node.guid:#018x}")
    text = text.replace('"port":255', '"port":2').replace("ticket 42", "stale")
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)
    wait_for(lambda: "ticket 42" in path.read_text(), "the file to be rewritten")
    assert [link["port"] for link in links(path)] == [2, 7]
    assert len(sm.log.lines("error: state_file .* not a regular file")) == 1


def test_the_other_ends_counts_survive_too(fabric):
    first = fabric.start_sm()
    flood(fabric, fabric.port("host1-1"), 4, number=130)
    disable(fabric, first)
    second = fabric.restart_sm(first)
    rows = {row["name"]: (row["state"], row["traps"]["130"]) for row in second.ask("ports")}
    assert rows == {"leaf1": ("disabled", 0), "host1-1": ("disabled", 4)}


@pytest.fixture
def start_unprivileged():
    """Starts an SM that has to obey modes even as root, from a thread that lasts as long as it."""
    def drop_overrides():
        for capability in (1, 2):  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH
            ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)  # PR_CAPBSET_DROP

    with ThreadPoolExecutor(1, initializer=drop_overrides) as thread:
        yield lambda fabric, **how: thread.submit(fabric.start_sm, **how).result()


def assert_warned(sm, metrics, words):
    """`words` is None if nothing is to be wrong."""
    count = int(words is not None)
    nagios = sm.cli("status", "--nagios", check=False)
    assert nagios.returncode == count and f" warnings={count};0;;0" in nagios.stdout
    assert nagios.stdout.startswith("TRAPGUARD WARNING - " if count else "TRAPGUARD OK - ")
    warnings = json.loads(sm.cli("status", "--json").stdout)["warnings"]
    assert [each["name"] for each in warnings] == ["state_file"] * count
    findings = [each for each in json.loads(sm.cli("doctor", "--json").stdout)["findings"]
                if each["check"] == "state_file"]
    assert [each["result"] for each in findings] == ["warning"] * count
    if count:
        assert all(words in text for text in (nagios.stdout, sm.cli("status").stdout,
                                              warnings[0]["message"], findings[0]["message"]))
    for series in ('warning.*name="state_file"', 'output_failing.*output="state_file"'):
        wait_for(lambda: Log(metrics).lines(f"^trapguard_{series}}} {count}$"), series)


def assert_orders_told(sm, words):
    for order in (["mute", "leaf1/1-2", "1h"], ["drain", "leaf1/5"], ["disable", "leaf1/3"],
                  ["release", "leaf1/3", "leaf1/5"], ["mute", "leaf1/1-2", "off"]):
        result = sm.cli(*order, "--json")
        assert "would forget this order" in result.stderr and words in result.stderr
        assert {json.loads(line)["stored"] for line in result.stdout.splitlines()} == {False}


@pytest.mark.parametrize("fault, words", [("no folder", "No such file or directory"),
                                          ("closed folder", "Permission denied"),
                                          ("closed file", "cannot be read: Permission denied")])
def test_unwritten_file_is_a_warning_until_it_is_written(start_unprivileged, fabric, fault, words):
    path, metrics = fabric.folder / "folder" / "state", fabric.folder / "metrics.prom"
    if fault != "no folder":
        path.parent.mkdir(0o500 if fault == "closed folder" else 0o700)
    if fault == "closed file":
        path.write_text('{"format":"trapguard-state","version":2,"links":0,"disables":[]}\n')
        path.chmod(0)
    sm = start_unprivileged(fabric, options={"state_file": path, "metrics_file": metrics,
                                             "metrics_interval": "100ms"})
    assert_warned(sm, metrics, words)
    assert_orders_told(sm, words)
    assert_warned(sm, metrics, words)  # although nothing is left to hold

    path.parent.mkdir(exist_ok=True)
    (path if fault == "closed file" else path.parent).chmod(0o700)
    result = sm.cli("mute", "leaf1/1", "1h", "--json")
    assert (result.stderr, json.loads(result.stdout)["stored"], len(links(path))) == ("", True, 1)
    assert_warned(sm, metrics, None)


def test_file_of_another_writer_is_a_warning(fabric):
    path, metrics = fabric.folder / "state", fabric.folder / "metrics.prom"
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        sm = fabric.start_sm(options={"state_file": path, "metrics_file": metrics,
                                      "metrics_interval": "100ms"})
    assert_orders_told(sm, "another process")
    assert_warned(sm, metrics, "another process")
    sm.cli("disable", "leaf1/4")
    assert sm.cli("status", "--nagios", check=False).returncode == 2
