# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""One OpenSM on one simulated fabric, with its meters."""

import contextlib
import functools
import os
import re
import time
from datetime import datetime
from pathlib import Path
from typing import Iterator, Optional

from harness import Client, Fabric, Mad, Topology, mad, wait_for
from harness.errors import REPORT_FAILED, SET_REFUSED
from harness.paths import BUILDDIR
from harness.topology import End
from steps import COUNTER_GREW, POLL_LOST

import routes
from load import Load, Source

VARIANTS = {"stock": (), "plugin": ("trapguard",), "floor": ("floor",)}
_SWEEP_LIMIT = 600.0
# More than about 100 packets under way deadlock the simulator.
_PERFMGR = {"perfmgr": True, "perfmgr_sweep_time_s": 10, "perfmgr_max_outstanding_queries": 32}
_ERRORS = (
    # The subscriber answers only while a load runs.
    REPORT_FAILED,
    # Cables are pulled in mid-sweep, and plain ibsim does not tell which SMPs and ports that hit.
    "ERR 3113: .*IB_TIMEOUT", "ERR 3315", SET_REFUSED,
    # perfmgr polls while routes are missing, and ibsim counts what it drops.
    COUNTER_GREW, POLL_LOST)
os.environ["LD_LIBRARY_PATH"] = str(BUILDDIR / "tests" / "bench" / ".libs")  # the floor


class Rig(contextlib.ExitStack):
    def __init__(self, topology: Topology, variant: str, polls: bool = False) -> None:
        """Counters are read only if asked for: by the plugin, or else by perfmgr."""
        super().__init__()
        self.cabling = routes.Cabling(topology)
        self._links = {name: list(links) for name, links in self.cabling.links.items()}
        self.hosts = hosts = self.cabling.adapters
        self.has_plugin = variant == "plugin"
        self._lid_of = functools.cache(self._ask_lid)
        self.fabric = self.enter_context(Fabric(topology, strict=False))
        self.fabric.expect_errors(*_ERRORS)
        try:
            self.sm = self.fabric.start_sm(hosts[0], plugins=VARIANTS[variant], wait=False,
                                           conf=_PERFMGR if polls and not self.has_plugin else None,
                                           options={"poll_interval": 0} if self.has_plugin and not polls else None)
            self.sm.log.wait("SUBNET UP", timeout=_SWEEP_LIMIT)
            if self.sm.log.lines("ERR 1000"):
                raise RuntimeError(f"OpenSM did not load the {variant}:\n{self.sm.log.tail()}")
            self.load = Load(self.fabric.sim.sockname, hosts[1])
            self.callback(self.load.close)
            self.load.subscribe()
            self._sm_lid = self.load.sm_lid
            if not polls:
                self.settle()
        except BaseException:
            self.close()
            raise

    def sources(self, count: int) -> list[Source]:
        """A port each of the switches with the most links, which the SM can do without."""
        names = sorted(self._links, key=lambda name: -len(self._links[name]))[:count]
        return [(self._lid_of(name), self._links[name][index % len(self._links[name])])
                for index, name in enumerate(names)]

    def spare_ports(self, busy: Source) -> Iterator[Source]:
        """Switch ports in turn, so many that none of them becomes noisy."""
        ports = [(lid, port) for name in list(self._links)[:64] for lid in [self._lid_of(name)]
                 for port in self._links[name] if (lid, port) != busy]
        return iter(ports * 8)

    def source(self, end: End) -> Source:
        return self._lid_of(end[0]), end[1]

    def end(self, source: Source) -> End:
        return next(name for name in self._links if self._lid_of(name) == source[0]), source[1]

    def routes_over(self, end: End) -> int:
        return routes.crossing(self.cabling, lambda name, block: self._block(self._lid_of(name), block),
                               self._blocks(), end)

    def routed_block(self, source: Source) -> int:
        """The last block of the switch's forwarding table that has routes through the port."""
        return next(block for block in reversed(range(self._blocks())) if self.routes_through(source, block))

    def routes_through(self, source: Source, block: int) -> bool:
        return source[1] in self._block(source[0], block)

    def cleared_at(self, source: Source) -> Optional[float]:
        """When the plugin had it confirmed that no route is left, in seconds since 1970."""
        row = self.sm.ask("port", port=f"{source[0]}/{source[1]}")[0]
        if not row["routed_around"]:
            return None
        return datetime.fromisoformat(row["left"]["time"]).timestamp() + 0.001  # it is rounded down

    def memory(self) -> int:
        """Bytes, resident and anonymous."""
        text = Path(f"/proc/{self.sm.pid}/status").read_text()
        return 1024 * int(re.findall(r"RssAnon:\s*(\d+)", text)[0])

    def cpu(self, own: bool = False) -> float:
        """Seconds, of all of OpenSM's threads or of the plugin's own."""
        return self._scheduled(0, own) / 1e9

    def wakeups(self) -> int:
        """Of the plugin's own threads."""
        return self._scheduled(2, own=True)

    def packets(self) -> int:
        """All that have left the SM's port, but represses, which ibsim drops before that."""
        text = self.fabric.run(self.hosts[1], "perfquery", self._sm_lid, 1).stdout
        return int(re.findall(r"PortXmitPkts:\.*(\d+)", text)[0])

    def is_idle(self) -> bool:
        before = self.cpu()
        time.sleep(0.3)
        return self.cpu() - before < 0.005

    def settle(self) -> None:
        wait_for(self.is_idle, "OpenSM to come to rest", _SWEEP_LIMIT)

    def _block(self, lid: int, block: int) -> bytes:
        return self.load.ask(Mad.smp(mad.GET, mad.LINEAR_FORWARDING_TABLE, block), lid).data

    def _blocks(self) -> int:
        info = self.load.ask(Mad.smp(mad.GET, mad.SWITCH_INFO), self._lid_of(next(iter(self._links))))
        return int.from_bytes(info.data[6:8], "big") // 64 + 1

    def _scheduled(self, column: int, own: bool) -> int:
        return sum(int((task / "schedstat").read_text().split()[column])
                   for task in Path(f"/proc/{self.sm.pid}/task").iterdir()
                   if not own or (task / "comm").read_text().startswith(("trapguard", "tg-")))

    def _ask_lid(self, node: str) -> int:
        with contextlib.closing(Client(self.fabric.sim.sockname, node)) as client:
            return client.lid
