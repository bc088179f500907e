# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What happens to the fabric during a soak, besides traps.

The SM and the subscribers are on leaf0, whose host links are left alone.
"""

import collections
import itertools
import json
import random
import socket

from harness import Fabric, OpenSM, Subscriber, wait_for
from harness.topology import HOST_GUIDS
from links import row
from steps import set_counters

_HELD_CLIENTS = 12
_SPARE_GUIDS = HOST_GUIDS + 0x80000
_SPARE_LIDS = 1000
_SPARES = 4


class Churn:
    def __init__(self, fabric: Fabric, sm: OpenSM, rng: random.Random) -> None:
        self.done: collections.Counter[str] = collections.Counter()
        self._fabric, self._sm, self._rng = fabric, sm, rng
        self._ends = [end for end in fabric.topology.peers
                      if end[0].startswith("leaf") and end[0] != "leaf0"]
        self._nodes = sorted({name for name, _ in fabric.topology.peers
                              if not name.startswith(("leaf0", "host0-", "spine"))})
        self._markers = itertools.count(3)  # ports of leaf0
        self._down: dict[str, str] = {}
        self._subscribers: dict[int, Subscriber] = {}
        self._clients: collections.deque[socket.socket] = collections.deque()
        self.steps = [self.flap_link, self.lose_node, self.change_lid, self.replace_subscriber,
                      self.silence_subscriber, self.flip_policy, self.hold_socket,
                      self.keep_flapping, self.count_errors]
        self.replace_subscriber()
        fabric.callback(self.hang_up)

    def step(self, index: int) -> None:
        """Each round of steps has every kind once, in an order of its own."""
        if index % len(self.steps) == 0:
            self._rng.shuffle(self.steps)
        step = self.steps[index % len(self.steps)]
        self._release_disabled_links()
        step()
        self.done[step.__name__] += 1
        for subscriber in self._subscribers.values():
            subscriber.received.clear()

    def flap_link(self) -> None:
        name, number = self._rng.choice(self._ends)
        self._take_down("link", f'"{name}"[{number}]')

    def keep_flapping(self) -> None:
        """The same uplink each time, so that it comes to be damped."""
        self._fabric.sim.console('ReLink "leaf3"[5]')
        wait_for(lambda: not self._fabric.sim.port_state(("leaf3", 5)).training, "the training")
        self._take_down("uplink", '"leaf3"[5]')

    def count_errors(self) -> None:
        name, number = self._rng.choice(self._ends)
        self._fabric.sim.console(f'PerformanceSet "{name}"[{number}] '
                                 f"PortCounters.SymbolErrorCounter={self._rng.randrange(1 << 16)}")

    def lose_node(self) -> None:
        self._take_down("node", f'"{self._rng.choice(self._nodes)}"')

    def change_lid(self) -> None:
        """OpenSM ties a LID to a GUID, so a host gets another LID with another adapter."""
        self._swap_adapter(self.done["change_lid"] % _SPARES)

    def _swap_adapter(self, spare: int) -> None:
        for command in ('Unlink "host1-0"', f'Guid "host1-0" {_SPARE_GUIDS + spare * 16:#x}',
                        f'Guid "host1-0"[1] {_SPARE_GUIDS + spare * 16 + 1:#x}',
                        f'Baselid "host1-0"[1] {_SPARE_LIDS + spare}', 'ReLink "host1-0"',
                        # This one, OpenSM has to put back.
                        f'Baselid "leaf2"[0] {_SPARE_LIDS + 2 * _SPARES}'):
            self._fabric.sim.console(command)

    def replace_subscriber(self) -> None:
        """There are three seats. One that leaves may or may not tell the SA."""
        seat = self.done["replace_subscriber"] % 3
        if old := self._subscribers.pop(seat, None):
            if self._rng.random() < 0.5:
                old.unsubscribe()
            old.close()
        # Few QPs, because OpenSM itself keeps every subscription that is not withdrawn.
        qp = 0x100 + seat * 2 + self._rng.randrange(2)
        new = Subscriber(self._fabric.sim.sockname, f"host0-{seat + 1}", qp)
        self._subscribers[seat] = new
        self._fabric.callback(new.close)
        new.subscribe()

    def silence_subscriber(self) -> None:
        quiet = self._rng.choice(sorted(self._subscribers))
        for seat, subscriber in self._subscribers.items():
            subscriber.silent = seat == quiet and not subscriber.silent

    def flip_policy(self) -> None:
        self._sm.send_conf(babbling_port_policy=not self._sm.conf.get("babbling_port_policy"))

    def hold_socket(self) -> None:
        """Clients that say nothing, stop in mid-request, or ask and never read."""
        requests: list[dict[str, object]] = [
            {"command": "ports"}, {"command": "events", "follow": True}]
        for text in ("", '{"version": 1, "comm',
                     *(json.dumps({"version": 1, **request}) + "\n" for request in requests)):
            self._clients.append(self._sm.connect())
            self._clients[-1].sendall(text.encode())
        while len(self._clients) > _HELD_CLIENTS:
            self._clients.popleft().close()

    def rest(self) -> None:
        """Lets OpenSM route and perfmgr poll, which changes in quick succession keep them from."""
        errors = itertools.count(0, 10)
        port = next(self._markers)

        def polled() -> bool:
            set_counters(self._fabric, f'"leaf0"[{port}]', SymbolErrorCounter=next(errors))
            return "errors" in row(self._sm, ("leaf0", port))["causes"]

        self._sm.reconfigure()
        wait_for(polled, "two polls of perfmgr")

    def settle(self) -> None:
        """After rest(), so that no Set for the adapter before can reach the last one."""
        lid = _SPARE_LIDS + _SPARES

        def caught_up() -> bool:
            self._release_disabled_links()
            try:
                return self._fabric.node("host1-0").lid == lid
            except LookupError:
                return False

        self._swap_adapter(_SPARES)
        for what in self._down.values():
            self._fabric.sim.console(f"ReLink {what}")
        wait_for(caught_up, lambda: f"host1-0 to have LID {lid}: {row(self._sm, ('leaf1', 1))}")

    def hang_up(self) -> None:
        while self._clients:
            self._clients.pop().close()

    def _release_disabled_links(self) -> None:
        for row in self._sm.ask("ports"):
            if row["state"] == "disabled":
                self.done["release"] += 1
                self._sm.reply("release", port=f"{row['guid']}/{row['port']}")

    def _take_down(self, kind: str, what: str) -> None:
        if kind in self._down:
            self._fabric.sim.console(f"ReLink {self._down[kind]}")
        self._fabric.sim.console(f"Unlink {what}")
        self._down[kind] = what
