# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Floods a changing fabric with traps, and fails unless OpenSM's memory stays flat."""

import argparse
import os
import random
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import tables
from accounts import audit, status, wait_received
from churn import Churn
from harness import Fabric, Mad, OpenSM, Port, fat_tree, mad, wait_for
from harness.client import Packet
from harness.errors import REPORT_FAILED, SET_REFUSED
from steps import COUNTER_FELL, COUNTER_GREW, POLL_LOST, switch_ports

# By a third of these the ledger and the history of events are full.
MIN_TRAPS = 300_000
_ALLOWED_GROWTH_KIB = 2048
# In a shorter run OpenSM's own heaps are still growing after the warm-up.
_LONG_RUN = 3_000_000
_MIN_STEPS = 45
_TRAPS_PER_STEP = 50_000
_TRAPS_PER_PING = 100
# Traps queue in OpenSM while it routes, and that memory is not the plugin's.
_TRAPS_PER_WAIT = 1000
_HOT_PORTS = 50
_OVERLAPS = 5
_PERFMGR = {"perfmgr": True, "perfmgr_sweep_time_s": 2, "perfmgr_max_outstanding_queries": 16}


@dataclass
class Usage:
    rss_kib: int
    descriptors: int


class Storm:
    """Four traps in five come from a few ports, which change slowly; the rest from anywhere."""

    def __init__(self, fabric: Fabric, sm: OpenSM, rng: random.Random) -> None:
        self.sent = 0
        self._fabric, self._sm, self._rng = fabric, sm, rng
        hosts = [fabric.port(name) for name, _ in fabric.topology.peers
                 if name.startswith("host") and not name.startswith("host0-")]
        self.ports = hosts + [port for port in switch_ports(fabric) if port.node.name != "leaf0"]
        self._packets = [self._pack(port, number)
                         for port in self.ports for number in (129, 130, 131)]
        self._hot = rng.sample(self._packets, _HOT_PORTS)

    def send(self, count: int) -> None:
        self._hot[self._rng.randrange(_HOT_PORTS)] = self._rng.choice(self._packets)
        packets = (self._rng.choices(self._hot, k=count - count // 5) +
                   self._rng.choices(self._packets, k=count // 5))
        self._rng.shuffle(packets)
        for packet in packets:
            self._fabric.probe.send_packed(packet)
            self.sent += 1
            if self.sent % _TRAPS_PER_PING == 0:
                self._fabric.ping_sa()
            if self.sent % _TRAPS_PER_WAIT == 0:
                wait_received(self._sm, self.sent)
        # ibsim writes a line for every repress.
        os.truncate(self._fabric.sim.stderr.path, 0)

    def _pack(self, port: Port, number: int) -> bytes:
        trap = Mad.smp(mad.TRAP, mad.NOTICE, data=port.notice(number).pack()[:64])
        return Packet(trap, self._fabric.probe.sm_lid, port.lid, 0, 0).pack()


def usage(sm: OpenSM, churn: Churn) -> Usage:
    """Taken with no client on the socket. The least of several readings misses a file in use."""
    churn.hang_up()
    counts = []
    for _ in range(20):
        status(sm)
        counts.append(len(os.listdir(f"/proc/{sm.pid}/fd")))
    resident = int(Path(f"/proc/{sm.pid}/statm").read_text().split()[1])
    return Usage(resident * os.sysconf("SC_PAGESIZE") // 1024, min(counts))


def reach_peak(sm: OpenSM, churn: Churn, metrics: Path) -> None:
    """Resident memory keeps the highest demand so far. That is a listing for a client while the
    metrics are written and other clients hold theirs, so the warm-up must not leave it to chance.
    """
    written: set[int] = set()

    def overlapped() -> bool:
        churn.hold_socket()
        for _ in range(3):
            sm.ask("ports")
        written.add(metrics.stat().st_mtime_ns)
        return len(written) > _OVERLAPS

    wait_for(metrics.exists, "the metrics")
    wait_for(overlapped, "the metrics to be written while ports are listed")


def sanitized(sm: OpenSM) -> bool:
    """A sanitizer holds on to freed memory."""
    return bool(re.search(r"lib[at]san|clang_rt", Path(f"/proc/{sm.pid}/maps").read_text()))


def soak(fabric: Fabric, traps: int, seed: int) -> None:
    rng = random.Random(seed)
    journal, metrics = fabric.folder / "journal.jsonl", fabric.folder / "metrics.prom"
    # With a heap for each thread, every one of them would keep its own peak.
    sm = fabric.start_sm(conf=_PERFMGR, env={"MALLOC_ARENA_MAX": "1"}, options={
        "max_ports": 1024, "journal": journal, "journal_size": "1M", "metrics_file": metrics,
        "metrics_interval": "1s", "report_interval": "1s", "max_disables": 30,
        "on_errors": "avoid", "flap_count": 2})
    # Links and subscribers go in mid-sweep, a switch traps from a LID that OpenSM has not given
    # it, and until a sweep ends the SA knows the host's old adapters too.
    sm.expect_errors("ERR 3113", REPORT_FAILED, SET_REFUSED, "ERR 7504", "ERR 3809", "ERR 4C05",
                     "ERR 3315")
    # perfmgr drops a node that has left, perhaps while a poll of it or a clear is under way.
    sm.expect_errors(COUNTER_GREW, COUNTER_FELL, POLL_LOST, "ERR 5407: Node", "ERR 541[25]: GUID",
                     "ERR 540C: Failed to clear")
    storm, churn = Storm(fabric, sm, rng), Churn(fabric, sm, rng)
    steps = max(_MIN_STEPS, traps // _TRAPS_PER_STEP)
    began = time.monotonic()
    for step in range(steps):
        churn.step(step)
        storm.send(traps * (step + 1) // steps - storm.sent)
        if step == steps // 3:
            churn.rest()
            reach_peak(sm, churn, metrics)
            warm = usage(sm, churn)
            print(f"warm after {storm.sent} traps: {warm}", flush=True)
        elif step % 20 == 19:
            print(f"{storm.sent} traps, {time.monotonic() - began:.0f} s: {usage(sm, churn)}",
                  flush=True)

    churn.rest()
    fates = audit(fabric, sm, traps)
    end, totals = usage(sm, churn), status(sm)
    print(f"{traps} traps over {len(storm.ports)} ports in {time.monotonic() - began:.0f} s, "
          f"seed {seed}\nfates: {fates}\nports: {totals['ports']}\nReports: {totals['reports']}\n"
          f"changes: {dict(churn.done)}\nopensm.log: {sm.log.size()} bytes, "
          f"{len(sm.log.lines('SUBNET UP'))} heavy sweeps\n"
          f"warm: {warm}\nend:  {end}", flush=True)

    assert totals["ports"]["evicted"], "no port was evicted"
    assert totals["reports"]["answered"], "no Report was answered"
    wait_for(lambda: journal.exists() and metrics.exists(), "the journal and the metrics")
    wait_for(lambda: usage(sm, churn).descriptors <= warm.descriptors, "descriptors to be closed")
    allowed = _ALLOWED_GROWTH_KIB * (1 if traps >= _LONG_RUN else 2)
    assert sanitized(sm) or end.rss_kib - warm.rss_kib <= allowed, "memory grew"
    churn.settle()
    tables.wait_whole(fabric, sum(tables.is_host(name) for name, _ in fabric.topology.peers))
    sm.check_alive()
    sm.kill()  # OpenSM never exits if it is told to while perfmgr waits for answers


def run(traps: int, seed: int) -> None:
    with Fabric(fat_tree(leaves=32, spines=8, hosts=4, links=4), rmpp=True) as fabric:
        soak(fabric, traps, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traps", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.traps < MIN_TRAPS:
        parser.error(f"fewer than {MIN_TRAPS} traps leave no time to warm up")
    if sys.flags.optimize:
        parser.error("the checks are assertions, which PYTHONOPTIMIZE turns off")
    run(arguments.traps, arguments.seed)
    print("passed")


if __name__ == "__main__":
    main()
