# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Keeps every thread of the plugin busy at once. run.sh looks at what the sanitizer saw."""

import contextlib
import itertools
import json
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "fabric"))

import tables  # noqa: E402
from harness import Fabric, InformInfo, Notice, wait_for  # noqa: E402
from harness.errors import REPORT_FAILED  # noqa: E402
from harness.paths import SANITIZER_RUNTIME  # noqa: E402
from links import flap, row, sweep, wait_row  # noqa: E402
from scans import scan, write_dump  # noqa: E402
from steps import COUNTER_GREW, POLICY_ON, POLL_LOST, event, set_counters, switch_ports  # noqa: E402

KEY = "0x1122334455667788"
FATES = ("reported", "held_back", "untracked", "unknown_lid", "foreign", "no_such_port")


@pytest.fixture
def fabric():
    with Fabric(rmpp=True) as made:
        made.expect_errors(REPORT_FAILED)  # each scenario has a silent subscriber
        yield made


def options(folder, **changes):
    """Short intervals and small tables, so that timers fire, files rotate and ports are evicted."""
    return {"report_interval": "100ms", "report_timeout": "100ms", "max_ports": 32,
            "max_disables": 1, "inband": "yes", "journal": f"{folder}.jsonl", "journal_size": "4K",
            "metrics_file": f"{folder}.prom", "metrics_interval": "100ms", **changes}


def start(fabric, node, wait=True, **conf):
    folder = fabric.folder / f"sm{len(fabric.sms)}"
    return fabric.start_sm(node, options=options(folder), wait=wait,
                           conf={"sa_key": KEY, **POLICY_ON, **conf})


@contextlib.contextmanager
def meanwhile(*steps):
    """Repeats each step in a thread of its own until the block ends, and at least once."""
    done = threading.Event()

    def repeat(step):
        step()
        while not done.wait(0.02):
            step()

    with ThreadPoolExecutor(len(steps)) as pool:
        futures = [pool.submit(repeat, step) for step in steps]
        try:
            yield
        finally:
            done.set()
    for future in futures:
        future.result()


class Storm:
    """Traps from every switch port, of which a few turn noisy, and some that are rejected."""

    def __init__(self, fabric):
        self.fabric = fabric
        self.loud = [fabric.port("leaf1", 2), fabric.port("leaf1", 5), fabric.port("leaf2", 7)]
        self.others = itertools.cycle(switch_ports(fabric))
        self.numbers = itertools.cycle((129, 130, 131))
        self.sm_lid = fabric.probe.sm_lid
        self.sent = 0

    def send(self):
        lid = self.loud[0].lid
        notices = [port.notice(next(self.numbers))
                   for port in self.loud * 6 + [next(self.others)]]
        for notice in [*notices, Notice(129, lid, lid, 255), Notice(130, lid, 9999, 1)]:
            self.fabric.send_trap(notice, self.sm_lid)
            self.sent += 1

    def step(self):
        self.send()
        self.fabric.ping_sa()


def look(sm):
    for command in ("status", "ports", "subscribers", "events", "cabling"):
        sm.ask(command)
    sm.reply("tables", blocks=[0, 700])


def follow(fabric, sm):
    """A client that asks for every event and reads none."""
    client = fabric.enter_context(sm.connect())
    client.sendall(b'{"version":1,"command":"events","follow":true}\n')


def ask_inband(fabric):
    answer = fabric.run("host1-3", "trapguard", "ports", "--inband", "--json", "--sa-key", KEY)
    assert json.loads(answer.stdout)["ports"]


def give_orders(sm):
    sm.cli("disable", "leaf2/2")
    sm.cli("mute", "leaf1/5", "1s")
    sm.cli("release", "leaf2/2")
    sm.set_options(**options(sm.folder, report_window=2, journal=f"{sm.folder}.moved",
                             protect="leaf0/5"))
    assert sm.reply("reload")[-1]["changes"]


def traps_in_rows(sm):
    return sum(sum(each["traps"].values()) for each in sm.ask("ports"))


def check_ledger(fabric, sm, sent, copied=0):
    fabric.ping_sa()
    wait_for(lambda: sm.ask("status")[0]["traps"]["received"] == sent, f"{sent} traps counted")
    traps = sm.ask("status")[0]["traps"]
    assert sum(traps[fate] for fate in FATES) == sent
    in_rows = traps_in_rows(sm) - copied
    assert in_rows + traps["of_evicted_ports"] == traps["reported"] + traps["held_back"]


def test_opensm_runs_under_the_sanitizer(fabric):
    sm = start(fabric, "host0-0")
    runtime = Path(SANITIZER_RUNTIME).resolve()
    maps = Path(f"/proc/{sm.pid}/maps").read_text()
    assert str(runtime) in maps
    plugin = next(line.split(maxsplit=5)[5] for line in maps.splitlines() if "libtrapguard" in line)
    assert f"__{runtime.name[3:7]}_init".encode() in Path(plugin).read_bytes()


def test_every_path_at_once(fabric):
    sm = start(fabric, "host0-0")
    live = fabric.subscriber("host0-1")
    fabric.subscriber("host0-2", InformInfo(number=129), silent=True)
    follow(fabric, sm)
    storm = Storm(fabric)
    storm.step()

    with meanwhile(storm.step, lambda: look(sm), lambda: look(sm), lambda: ask_inband(fabric)):
        sm.wait_log(event("noisy", storm.loud[1]))
        sm.wait_log("trapguard: disable")
        wait_for(lambda: any(each["routed_around"] for each in sm.ask("ports")), "a way round")
        give_orders(sm)
        live.unsubscribe()
        live.subscribe()
        sm.reconfigure(babbling_port_policy=False)
        live.wait_reports(len(live.reports()) + 10)
        wait_for(lambda: sm.ask("status")[0]["reports"]["failed"], "a Report to fail")
        for suffix in (".prom", ".moved"):
            wait_for(Path(f"{sm.folder}{suffix}").exists, f"the {suffix} file")
    check_ledger(fabric, sm, storm.sent)


def test_flaps_errors_and_detours_at_once(fabric):
    fabric.expect_errors(COUNTER_GREW, POLL_LOST, "ERR 5407: Node")  # perfmgr drops the host that flaps
    fabric.sim.narrow(("leaf2", 5))
    sm = fabric.start_sm(conf={"perfmgr": True, "perfmgr_sweep_time_s": 1},
                         options=options(fabric.folder / "sm0", on_errors="avoid", on_degraded="avoid"))
    fabric.subscriber("host0-1")
    noisy, errors = fabric.port("leaf0", 8), itertools.count(0, 5)
    sm_lid = fabric.probe.sm_lid

    with meanwhile(lambda: fabric.send_trap(noisy.notice(), sm_lid), lambda: look(sm)):
        flap(fabric, sm, ("leaf1", 5), 6)
        flap(fabric, sm, ("leaf1", 2), 3)
        wait_for(lambda: set_counters(fabric, '"leaf2"[7]', SymbolErrorCounter=next(errors))
                 or row(sm, ("leaf2", 7))["causes"], "the errors")
        for end in ("leaf0", 8), ("leaf1", 5), ("leaf2", 5), ("leaf2", 7):
            wait_row(sm, end, routed_around=True)
    tables.wait_whole(fabric, 12)


def test_handover_in_a_storm(fabric):
    first = start(fabric, "host0-0", sm_priority=10)
    second = start(fabric, "host2-3", wait=False, sm_priority=5, sminfo_polling_timeout=600000)
    second.wait_standby()
    fabric.subscriber("host0-2", InformInfo(number=129), silent=True)
    storm = Storm(fabric)

    with meanwhile(storm.send, lambda: look(first), lambda: look(second)):
        first.wait_log("trapguard: noisy")
        first.send_conf(sm_priority=1)
        second.wait_master()
        first.wait_standby()
    # From here on, no more counts can be copied from it.
    first.close()
    copied = traps_in_rows(second)
    storm = Storm(fabric)
    storm.step()
    check_ledger(fabric, second, storm.sent, copied)


def test_sigterm_in_a_storm(fabric):
    sm = start(fabric, "host0-0")
    live = fabric.subscriber("host0-1")
    fabric.subscriber("host0-2", InformInfo(number=129), silent=True)
    follow(fabric, sm)
    storm = Storm(fabric)

    def look_until_gone():
        with contextlib.suppress(OSError, RuntimeError, ValueError):
            look(sm)

    with meanwhile(storm.send, look_until_gone):
        live.wait_reports(30)
        sm.stopped = True
        assert sm.stop(signal.SIGTERM) == 0


def test_scan_and_watch_at_once(fabric):
    sm = fabric.start_sm(plugins=())
    plan = write_dump(fabric)
    watch = fabric.start_watch("host0-0", options={
        "plan": plan, "poll_interval": "100ms", "down_after": "100ms",
        "metrics_file": fabric.folder / "watch.prom", "metrics_interval": "100ms"})
    with meanwhile(lambda: look(watch), lambda: watch.ask("port", port="leaf2/1")):
        fabric.sim.unplug(("leaf1", 5))
        wait_row(watch, ("leaf1", 5), causes=["down"])
        watch.cli("disable", "leaf2/2")
        watch.cli("release", "leaf2/2")
        sweep(sm)
        assert len(scan(fabric, "--plan", plan)["ports"]) == 1
