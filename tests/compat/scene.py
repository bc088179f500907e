# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A fabric with a port in each state. The same build always gives the same counts."""

import contextlib
from pathlib import Path
from typing import Any

from harness import Fabric, InformInfo, OpenSM, Port, wait_for
from harness.errors import REPORT_FAILED

SA_KEY = "0x1122334455667788"
# The SM is at host0-0. The others are on its switch, so that no change of routes touches them.
LIVE, UNTRIED, SILENT, VISITOR = "host0-1", "host0-2", "host0-2", "host0-3"

QUIET = "leaf2/6"
ACTIVE = "leaf2/1"
NOISY = "leaf0/5"
NO_PEER = "leaf0/9"
HELD = "leaf0/1"
MUTED, MUTED_PEER = "leaf1/5", "spine0/3"
BY_POLICY, BY_POLICY_PEER = "leaf2/8", "spine1/6"
BY_OPERATOR = "leaf1/2"


class Scene(contextlib.ExitStack):
    sm: OpenSM

    def __init__(self) -> None:
        super().__init__()
        self.fabric = self.enter_context(Fabric(strict=True, rmpp=True))
        self.state_file = self.fabric.folder / "state"
        self.journal = self.fabric.folder / "journal"
        self.metrics = self.fabric.folder / "metrics.prom"
        self.options: dict[str, object] = {
            "report_interval": "1h", "report_timeout": "1m", "auto_release": "30d", "inband": "yes",
            "state_file": self.state_file, "journal": self.journal, "metrics_file": self.metrics,
            "metrics_interval": "100ms"}
        self.sent = 0

    @property
    def history(self) -> Path:
        return next(self.fabric.folder.glob("*.history"))

    def start_sm(self) -> None:
        """All share a cache, and so give out the same LIDs."""
        # Only the first has subscribers, and none of its Reports may fail on a busy machine.
        patience = {} if self.fabric.sms else {"transaction_retries": 10}
        self.sm = self.fabric.start_sm(
            options=self.options, env={"OSM_CACHE_DIR": str(self.fabric.folder)},
            conf={"babbling_port_policy": True, "sa_key": SA_KEY, **patience})
        # One subscriber is silent. A listener poses as an SM, and its host refuses an SMInfo Get.
        self.sm.expect_errors(REPORT_FAILED, "ERR 3111: .* status = 0xC$")

    def port(self, port: str) -> Port:
        name, _, number = port.partition("/")
        return self.fabric.port(name, int(number))

    def row(self, port: str) -> dict[str, Any]:
        return self.sm.ask("port", port=port)[0]

    def wait_row(self, port: str, **values: object) -> None:
        wait_for(lambda: values.items() <= self.row(port).items(),
                 lambda: f"{port} to have {values}: {self.row(port)}")

    def wait_released(self, port: str) -> None:
        """The port is enabled before a sweep brings its link up, and routes return after that."""
        wait_for(lambda: (row := self.row(port))["state"] == "quiet" and row["peer"]
                 and not row.get("pending") and not row["routed_around"] and not row.get("left"),
                 lambda: f"{port} to be back in service: {self.row(port)}")

    def trap(self, port: str, count: int = 1, number: int = 129) -> None:
        """Returns once the traps are counted, and their Reports answered."""
        self.fabric.trap(self.port(port), count, number)
        self.sent += count
        wait_for(self._is_settled, lambda: f"the plugin to settle: {self.sm.ask('status')}")

    def _is_settled(self) -> bool:
        status = self.sm.ask("status")[0]
        return (status["traps"]["received"], status["traps"]["reported"]) == (
            self.sent, status["reports"]["answered"])

    def make_noisy(self, port: str, number: int = 129) -> None:
        """One at a time, since Reports that wait are merged."""
        for _ in range(11):
            self.trap(port, number=number)
        self.wait_row(port, state="noisy")

    def subscribe(self) -> None:
        self.fabric.subscriber(LIVE, *(InformInfo(number) for number in (129, 130, 131)))
        lid = self.fabric.node(VISITOR).lid
        self.fabric.subscriber(UNTRIED, InformInfo(131, lid_begin=lid, lid_end=lid))

    def add_warnings(self) -> None:
        self.make_noisy(NO_PEER, 131)
        for port, number in ((NOISY, 129), (MUTED, 129), (MUTED_PEER, 130)):
            self.make_noisy(port, number)
            self.wait_row(port, routed_around=True)
        self.trap(NOISY, number=131)

    def add_failures(self) -> None:
        self.make_noisy(BY_POLICY_PEER, 130)
        for port, state in ((HELD, "held"), (BY_POLICY, "disabled")):
            self.make_noisy(port)
            self.trap(port, 240)
            self.wait_row(port, state=state)

    def add_stray_traps(self) -> None:
        self.fabric.raise_traps([self.fabric.port("leaf1", 4).notice()],
                                slid=self.fabric.node("leaf2").lid)
        self.sent += 1
        self.trap("leaf1/77")

    def keep_active(self) -> None:
        """A port is active for 5 s after a trap. The eleventh call would make it noisy."""
        self.trap(ACTIVE)

    def add_silent_subscriber(self) -> None:
        def states() -> list[str]:
            return sorted(each["state"] for each in self.sm.ask("subscribers")
                          if each["state"] != "live" or not each["in_flight"] + each["waiting"])

        self.options["report_timeout"] = "50ms"
        self.sm.set_options(**self.options)
        self.sm.ask("reload")
        self.fabric.subscriber(SILENT, InformInfo(130), silent=True)
        self.fabric.trap(self.fabric.port("leaf1", 4), number=130)
        wait_for(lambda: states() == ["live", "silent", "untried"], lambda: f"one each: {states()}")
