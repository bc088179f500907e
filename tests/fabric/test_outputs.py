# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The journal, syslog, the metrics and their alert rules."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from harness import Log, fat_tree, wait_for
from harness.paths import SRCDIR
from steps import POLICY_ON, flood, raise_and_wait, switch_ports

needs_promtool = pytest.mark.skipif(not shutil.which("promtool"),
                                    reason="needs promtool, of the package prometheus")


def events(path):
    return [json.loads(line) for line in Log(path).lines()]


def mute(sm, note):
    """Causes one event."""
    sm.ask("mute", port="leaf2/1", seconds=60, note=note)


def samples(path):
    """By name and labels, without the prefix and the label that all have."""
    found = (re.fullmatch(r'trapguard_(\w+)\{sm="0x[0-9a-f]{16}",?(.*)\} (\S+)', line)
             for line in Log(path).lines("^[^#]"))
    return {(match[1], match[2]): float(match[3]) for match in found}


def wait_sample(path, name, labels, value):
    def look():
        now = samples(path)
        return now if now.get((name, labels)) == value else None

    return wait_for(look, lambda: f"{name} {labels} {value} in\n{Log(path).text()}")


class Syslog(contextlib.closing):
    def __init__(self, path):
        super().__init__(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK))
        path.unlink(missing_ok=True)
        self.thing.bind(str(path))
        self.lines = []

    def __enter__(self):
        return self

    def find(self, pattern):
        with contextlib.suppress(BlockingIOError):
            while True:
                self.lines.append(self.thing.recv(4096).decode())
        return [line for line in self.lines if re.search(pattern, line)]

    def wait(self, pattern):
        return wait_for(lambda: self.find(pattern), lambda: f"{pattern} in {self.lines[-5:]}")


def start_with_syslog(fabric, **options):
    return fabric.start_sm(options={"syslog": "yes", **options},
                           env={"TRAPGUARD_SYSLOG_SOCKET": str(fabric.folder / "log")})


def test_journal_has_every_event_from_the_first(fabric):
    path = fabric.folder / "journal"
    path.write_text('{"cut by a power fail')
    sm = fabric.start_sm(options={"journal": path, "nonsense": 1}, conf=POLICY_ON)
    flood(fabric, fabric.port("leaf1", 2), 251)
    Log(path).wait('"event":"disabled"')
    told = sm.ask("events")
    sm.close()
    written = [json.loads(line) for line in Log(path).lines()[1:]]
    assert written[:len(told)] == [{"version": 1, **event} for event in told]
    assert [event["event"] for event in written[:2]] == ["option", "started"]


def test_journal_is_bounded(fabric):
    path = fabric.folder / "journal"
    sm = fabric.start_sm(options={"journal": path, "journal_size": "4K"})
    for index in range(40):
        mute(sm, f"note {index}")
    sm.close()
    older, = fabric.folder.glob("journal.*")
    assert 3000 < older.stat().st_size <= 4096 and path.stat().st_size <= 4096
    kept = events(older) + events(path)
    assert [event["number"] for event in kept] == list(range(42 - len(kept), 42))


@pytest.mark.parametrize("rotate", [lambda path: (path.rename(f"{path}-old"), path.touch()),
                                    lambda path: os.truncate(path, 0), Path.unlink],
                         ids=["create", "copytruncate", "nocreate"])
def test_journal_needs_no_signal_from_logrotate(fabric, rotate):
    path = fabric.folder / "journal"
    sm = fabric.start_sm(options={"journal": path})
    Log(path).wait("started")
    rotate(path)
    mute(sm, "afterwards")
    Log(path).wait("afterwards")
    assert [event["event"] for event in events(path)] == ["mute"]


@pytest.mark.parametrize("fault", ["no folder", "fifo", "symlink"])
def test_broken_outputs_cost_one_message_each_and_recover(fabric, fault):
    folder, other = fabric.folder / "out", fabric.folder / "other"
    paths = {key: folder / key for key in ("journal", "metrics_file", "state_file")}
    other.write_text("not ours")
    for path in paths.values() if fault != "no folder" else ():
        folder.mkdir(exist_ok=True)
        os.mkfifo(path) if fault == "fifo" else path.symlink_to(other)
    sm = fabric.start_sm(options={**paths, "metrics_interval": "100ms"}, conf=POLICY_ON)
    subscriber = fabric.subscriber("host2-0")
    port = fabric.port("leaf1", 2)
    flood(fabric, port, 251)
    subscriber.wait_reports(10, port)
    sm.wait_log("trapguard: error", 3)

    if folder.exists():
        folder.rename(fabric.folder / "broken")
    folder.mkdir()
    Log(paths["journal"]).wait('"event":"disabled"')
    Log(paths["state_file"]).wait("over 250 traps")
    wait_sample(paths["metrics_file"], "output_failing", 'output="journal"', 0)
    assert events(paths["journal"])[0]["number"] == 1
    assert sorted(re.search(r"error: (\w+)", line)[1]
                  for line in sm.log.lines("trapguard: error")) == list(paths)
    assert other.read_text() == "not ours"


def test_lasting_failure_is_told_once_and_shown_in_the_metrics(fabric):
    path = fabric.folder / "trapguard.prom"
    sm = fabric.start_sm(options={"journal": fabric.folder, "metrics_file": path,
                                  "metrics_interval": "100ms"})
    now = wait_sample(path, "output_failing", 'output="journal"', 1)
    assert now["output_failing", 'output="state_file"'] == 0
    clock = ("last_update_timestamp_seconds", "")
    wait_for(lambda: samples(path)[clock] > now[clock] + 3, "the journal to have been retried")
    assert len(sm.log.lines("trapguard: error")) == 1


def test_reload_starts_and_stops_outputs(fabric):
    journal, metrics = fabric.folder / "journal", fabric.folder / "a.prom"
    sm = fabric.start_sm()
    sm.set_options(journal=journal, metrics_file=metrics)
    sm.ask("reload")
    Log(journal).wait('"event":"reload"')
    wait_for(metrics.exists, "the metrics")
    sm.set_options()
    sm.ask("reload")
    wait_for(lambda: not metrics.exists(), "the metrics to be removed")
    mute(sm, "unheard")
    sm.close()
    assert "unheard" not in journal.read_text()


def test_syslog_waits_for_its_daemon_and_follows_a_restart(fabric):
    sm = start_with_syslog(fabric)
    sm.wait_log("error: syslog does not work")
    with Syslog(fabric.folder / "log") as syslog:
        syslog.wait(rf"^<29>\w{{3}} [ \d]\d \d\d:\d\d:\d\d trapguard\[{sm.pid}\]: started: ")
        syslog.wait("^<27>.*error: syslog")
    with Syslog(fabric.folder / "log") as syslog:
        flood(fabric, fabric.port("leaf1", 2), 11)
        syslog.wait('^<28>.*: noisy: "leaf1" .* port 2 ')


def test_syslog_limits_routine_events_and_counts_the_rest(make_fabric):
    fabric = make_fabric(fat_tree(leaves=10, hosts=16))
    journal = fabric.folder / "journal"
    with Syslog(fabric.folder / "log") as syslog:
        sm = start_with_syslog(fabric, journal=journal)
        ports = switch_ports(fabric)
        fabric.raise_traps(port.notice(129) for port in ports)
        # Nobody has read the socket so far.
        Log(journal).wait('"event":"active"', len(ports))
        mute(sm, "not routine")
        syslog.wait("not routine")

        def complete():
            sums = syslog.find(r"summary: \d+ events were left out$")
            left_out = sum(int(line.split()[-5]) for line in sums)
            return left_out and left_out + len(syslog.lines) - len(sums) == len(events(journal))

        wait_for(complete, "each event to be sent or counted")


def test_metrics_list_the_worst_ports(fabric):
    path = fabric.folder / "trapguard.prom"
    usual = os.umask(0o077)
    try:
        fabric.start_sm(options={"metrics_file": path, "metrics_interval": "100ms",
                                 "metrics_ports": 2, "report_interval": "1h"})
    finally:
        os.umask(usual)
    fabric.subscriber("host2-0")
    ports = [fabric.port("leaf1", number) for number in (1, 2, 3, 4)]
    for port, count in zip(ports, (1, 30, 5, 2)):
        flood(fabric, port, count, number=130)
    raise_and_wait(fabric, [fabric.port("leaf1", 99).notice(129)])
    wait_sample(path, "traps_total", 'fate="no_such_port"', 1)
    wait_sample(path, "ports_omitted", "", 2)
    now = wait_sample(path, "reports_answered_total", "", 18)

    worst = f'guid="{ports[1].node.port_guid:#018x}",port="2"'
    assert now["port_traps_total", f'{worst},trap="130"'] == 30
    assert [labels for name, labels in now if name == "port_state"] == [
        f'{worst},state="noisy"', worst.replace('"2"', '"3"') + ',state="active"']
    assert sum(value for (name, _), value in now.items() if name == "traps_total") == 39
    assert (now["subscribers", ""], now["sm_master", ""], now["sm_standby", ""]) == (1, 1, 0)
    assert now["last_update_timestamp_seconds", ""] > now["start_time_seconds", ""] > 1e9
    assert path.stat().st_mode & 0o777 == 0o644


def test_metrics_of_a_standby(fabric):
    path = fabric.folder / "trapguard.prom"
    fabric.start_sm(conf={"sm_priority": 10})
    fabric.start_sm("host2-0", options={"metrics_file": path, "metrics_interval": "100ms"},
                    wait=False)
    assert wait_sample(path, "sm_standby", "", 1)["sm_master", ""] == 0


@pytest.fixture
def odd_metrics(fabric):
    """A metrics file with a name that needs escaping."""
    path, state = fabric.folder / "trapguard.prom", fabric.folder / "state"
    sample = (Path(__file__).parent / "data" / "format-1.state").read_text()
    state.write_text(sample.replace("old host", r"a\\n\"} 1\n"))
    fabric.start_sm(options={"metrics_file": path, "state_file": state})
    wait_for(path.exists, "the metrics")
    return path


def test_metrics_escape_names(odd_metrics):
    assert ("port_info", r'guid="0x0002c90000990000",port="7",name="old \"leaf\" é",'
            r'peer_guid="0x0002c90000980001",peer_port="1",peer_name="a\\n\"} 1?"'
            ) in samples(odd_metrics)


def test_rules_and_manual_name_the_metrics_that_exist(odd_metrics):
    written = {f"trapguard_{name}" for name, _ in samples(odd_metrics)}

    def named(path):
        return set(re.findall(r"(?<!:)\btrapguard_\w+", (SRCDIR / path).read_text()))

    assert named("config/trapguard.rules.yml") <= written
    assert named("docs/integrations.md") == written


@needs_promtool
def test_promtool_accepts_the_metrics(odd_metrics):
    subprocess.run(["promtool", "check", "metrics"], input=odd_metrics.read_bytes(), check=True,
                   timeout=120)


@needs_promtool
@pytest.mark.parametrize("command, name", [("check", "trapguard.rules.yml"),
                                           ("test", "trapguard.rules.test.yml")])
def test_promtool_accepts_the_rules(command, name):
    subprocess.run(["promtool", command, "rules", SRCDIR / "config" / name], check=True,
                   timeout=120)
