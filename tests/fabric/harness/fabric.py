# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A simulated fabric and everything attached to it, cleaned up together."""

import contextlib
import itertools
import signal
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any, Iterable, Mapping, Optional, Sequence, cast

from . import mad
from .client import Client, Packet
from .errors import LISTENER, UNBOUND_CLASS, Losses
from .mad import InformInfo, Mad, Node, Notice, PortInfo
from .opensm import OpenSM, plugin_options
from .paths import RMPP_LAYER, SANITIZER_RUNTIME, SIM_FIXES, program
from .port import Port
from .process import Process
from .simulator import Simulator
from .strict import StrictSimulator
from .subscriber import Subscriber
from .topology import Topology, fat_tree
from .wait import TIMEOUT
from .watch import Watch

# With more than about 100 packets under way, ibsim and umad2sim wait for each other for ever.
_BURST = 32
_MATCH_DESCRIPTION = 1 << 14


class Fabric(contextlib.ExitStack):
    """There are nine client slots. Each SM, subscriber and program takes one, and `probe` one.

    With `strict` the fabric behaves like hardware. Without, it is plain ibsim, with ten slots,
    and `sim` has only what Simulator has.

    At the end, an ERR line in the log of an SM raises AssertionError, unless it is expected.

    With `rmpp`, every SM and program runs under the RMPP layer. `faults` are then its variables
    without their prefix, such as {"loss": 5}, for all of them; `env` overrides them for one.

    Its folder is made in `parent`, or else where temporary files go.
    """

    def __init__(self, topology: Optional[Topology] = None, probe_node: str = "", *,
                 strict: bool = True, rmpp: bool = False,
                 faults: Optional[Mapping[str, object]] = None,
                 parent: Optional[Path] = None) -> None:
        super().__init__()
        if faults and not rmpp:
            raise ValueError("faults need rmpp=True")
        if rmpp and not RMPP_LAYER.exists():
            raise FileNotFoundError(f"{RMPP_LAYER} is not built")
        self.rmpp = rmpp
        self.faults = dict(faults or {})
        topology = topology or fat_tree()
        self.topology = replace(topology, peers=dict(topology.peers))  # it follows the cables
        self.m_key = 0  # for our own SMPs: that of the SM that was started last
        self.sms: list[OpenSM] = []
        self._expected_errors: list[str] = []
        self._serial = itertools.count(2)
        try:
            self.folder = Path(self.enter_context(
                tempfile.TemporaryDirectory(prefix="trapguard-", dir=parent)))
            kind = StrictSimulator if strict else Simulator
            self.sim = cast(StrictSimulator, kind(self.folder, self.topology))
            self.callback(self.sim.close)
            self.sim.console("Attached")  # answered once the sockets are there
            self.probe = self.client(probe_node)
        except BaseException:
            self.close()
            raise

    def __exit__(self, *details: Any) -> bool:
        for sm in self.sms:  # their subscribers and other SMs may end before them
            sm.ignore_later_errors()
        return bool(super().__exit__(*details))

    def start_sm(self, node: str = "", *, plugins: Sequence[str] = ("trapguard",),
                 options: Optional[Mapping[str, object]] = None,
                 conf: Optional[Mapping[str, object]] = None, preload: Sequence[str] = (),
                 env: Optional[Mapping[str, str]] = None, arguments: Sequence[str] = (),
                 daemon: bool = False, wait: bool = True) -> OpenSM:
        """Starts opensm, by default at the first node ("host0-0"), and waits until it is master.

        `plugins=()` gives stock OpenSM. `options` are trapguard's, without their prefix, and
        `conf` holds other lines of opensm.conf.
        """
        lines = dict(conf or {})
        if plugins:
            lines["event_plugin_name"] = " ".join(plugins)
        if SIM_FIXES.exists() and not self.rmpp:
            preload = [*preload, str(SIM_FIXES)]
        sm = self._new_sm(self.folder / f"sm{len(self.sms)}",
                          lines | _options_line(options or None), self._env(node, preload, env),
                          arguments, daemon)
        return self._adopt(sm, options, wait)

    def restart_sm(self, sm: OpenSM, kill: bool = False, *,
                   options: Optional[Mapping[str, object]] = None,
                   conf: Optional[Mapping[str, object]] = None, wait: bool = True) -> OpenSM:
        """Stops `sm`, unless it has been, and starts another with its folder, cache and settings.

        `options` replace trapguard's, and `conf` changes lines of opensm.conf. The log begins anew.
        On plain ibsim, a killed SM keeps its slot.
        """
        if kill:
            sm.kill()
        sm.close()
        sm.set_logs_aside(str(len(self.sms)))
        new = self._new_sm(sm.folder, sm.conf | dict(conf or {}) | _options_line(options), sm.env,
                           sm.arguments, sm.daemon)
        if options is None:
            new.socket = sm.socket
        new.expect_errors(*sm.expected_errors)
        return self._adopt(new, options, wait)

    def start_watch(self, node: str, *arguments: object, wait: bool = True,
                    options: Optional[Mapping[str, object]] = None) -> Watch:
        """One that is started at the same node again finds the files of the first."""
        words = ["--options", plugin_options(options)] if options else []
        watch = self._new_watch(self.folder / f"watch-{node}", [*words, *map(str, arguments)],
                                self._env(node, (), None))
        self.callback(watch.close)
        self.expect_errors(LISTENER, UNBOUND_CLASS)
        if wait:
            watch.wait_ready()
        return watch

    def expect_errors(self, *patterns: str) -> None:
        """As OpenSM.expect_errors(), for every SM of the fabric."""
        self._expected_errors += patterns

    def spawn(self, node: str, *argv: object, preload: Sequence[str] = (),
              env: Optional[Mapping[str, str]] = None) -> Process:
        """Starts "trapguard" or another program at a node, in the background."""
        name, *arguments = map(str, argv)
        if SANITIZER_RUNTIME and Path(name).name != "trapguard":
            env = {"LSAN_OPTIONS": "detect_leaks=0", **(env or {})}  # not our leaks
        process = self._new_process([program(name), *arguments],
                                    f"{Path(name).name}{next(self._serial)}",
                                    self._env(node, preload, env))
        self.callback(process.stop, signal.SIGKILL)
        return process

    def run(self, node: str, *argv: object, check: bool = True, preload: Sequence[str] = (),
            env: Optional[Mapping[str, str]] = None,
            timeout: float = TIMEOUT) -> subprocess.CompletedProcess[str]:
        """As spawn(), but waits for the program to end."""
        process = self.spawn(node, *argv, preload=preload, env=env)
        status = process.wait(timeout)
        if check and status:
            raise AssertionError(f"{argv} exited with status {status}:\n{process.stderr.tail()}")
        return subprocess.CompletedProcess(list(map(str, argv)), status, process.stdout.text(),
                                           process.stderr.text())

    def client(self, node: str) -> Client:
        client = Client(self.sim.sockname, node)
        self.callback(client.close)
        return client

    def subscriber(self, node: str, *subscriptions: InformInfo, silent: bool = False) -> Subscriber:
        """A subscriber on a QP of its own, by default to every generic trap."""
        subscriber = Subscriber(self.sim.sockname, node, next(self._serial), silent)
        self.callback(subscriber.close)
        for info in subscriptions or (InformInfo(),):
            subscriber.subscribe(info)
        return subscriber

    def node(self, name: str) -> Node:
        """Asks the SA for the node with this description."""
        record = bytes(44) + name.encode()
        answer = self._ask_sa(Mad.sa(mad.GET, mad.NODE_RECORD, record, _MATCH_DESCRIPTION))
        if answer.status:
            raise LookupError(f"the SA has no single node {name!r}: status {answer.status:#x}")
        return Node.unpack(answer.data)

    def port(self, name: str, number: int = 1) -> Port:
        return Port(self.node(name), number)

    def peer(self, port: Port) -> Port:
        return self.port(*self.topology.peers[port.node.name, port.number])

    def port_info(self, port: Port) -> PortInfo:
        """Asks the node itself."""
        return PortInfo.unpack(self._smp_get(port.lid, mad.PORT_INFO, port.number))

    def routed_lids(self, port: Port, blocks: int = 1) -> set[int]:
        """The LIDs that a switch forwards through a port, from its first blocks of 64."""
        table = b"".join(self._smp_get(port.lid, mad.LINEAR_FORWARDING_TABLE, block)
                         for block in range(blocks))
        return {lid for lid, out in enumerate(table) if lid and out == port.number}

    def ping_sa(self) -> None:
        """Returns once OpenSM has taken from its queue all that was sent before."""
        self._ask_sa(Mad.sa(mad.GET, mad.CLASS_PORT_INFO))

    def trap(self, port: Port, count: int = 1, number: int = 129) -> None:
        self.raise_traps(itertools.repeat(port.notice(number), count))

    def raise_traps(self, notices: Iterable[Notice], slid: Optional[int] = None,
                    tid: Optional[int] = None) -> None:
        """Sends traps as fast as OpenSM takes them, each from its IssuerLID or from `slid`."""
        sm_lid = self.probe.sm_lid
        for index, notice in enumerate(notices, 1):
            self.send_trap(notice, sm_lid, slid, tid)
            if index % _BURST == 0:
                self.ping_sa()
        self.ping_sa()

    def send_trap(self, notice: Notice, sm_lid: int, slid: Optional[int] = None,
                  tid: Optional[int] = None, m_key: int = 0) -> None:
        """Sends one trap, with no pacing."""
        trap = replace(Mad.smp(mad.TRAP, mad.NOTICE, data=notice.pack()[:64], m_key=m_key),
                       tid=next(self._serial) if tid is None else tid)
        self.probe.send(Packet(trap, sm_lid, notice.issuer_lid if slid is None else slid, 0, 0))

    def send_repress(self, lid: int, tid: int, m_key: int) -> None:
        repress = replace(Mad.smp(mad.TRAP_REPRESS, mad.NOTICE, m_key=m_key), tid=tid)
        self.probe.send(Packet(repress, lid, 0, 0, 0))

    def _adopt(self, sm: OpenSM, options: Optional[Mapping[str, object]], wait: bool) -> OpenSM:
        if options and options.get("socket"):
            sm.socket = Path(str(options["socket"]))
        self.m_key = int(str(sm.conf.get("m_key", 0)), 0)
        self.sms.append(sm)
        self.callback(self._check_errors, sm)
        self.callback(sm.close)
        if wait:
            sm.wait_master()
            # OpenSM carries on without a plugin that fails to load, and many tests would pass.
            plugins = str(sm.conf.get("event_plugin_name")).split()
            if "trapguard" in plugins and not sm.log.lines("trapguard: started"):
                raise AssertionError(f"the plugin did not start:\n{sm.log.tail()}")
        return sm

    def _check_errors(self, sm: OpenSM) -> None:
        sm.check_errors(self._expected_errors, Losses(self._cut_off(sm), self.sim.went_down()))
        # Only plain umad2sim returns a Report of the plugin's to OpenSM, so no test expects this.
        if self.rmpp and (lines := sm.log.lines("ERR 5412: .*class=0x3 method=0x6 ")):
            raise AssertionError(f"OpenSM has logged an unanswered Report: {lines[0]}")

    def _cut_off(self, sm: OpenSM) -> set[int]:
        # A daemon has attached before it forks, or after.
        return self.sim.cut_off(sm.pid) | self.sim.cut_off(sm.popen.pid)

    def _new_process(self, argv: Sequence[str], name: str, env: Mapping[str, str]) -> Process:
        return Process(argv, self.folder, name, env)

    def _new_sm(self, folder: Path, conf: Mapping[str, object], env: Mapping[str, str],
                arguments: Sequence[str], daemon: bool) -> OpenSM:
        return OpenSM(folder, conf, env, arguments, daemon)

    def _new_watch(self, folder: Path, arguments: Sequence[str], env: Mapping[str, str]) -> Watch:
        return Watch(folder, arguments, env)

    def _env(self, node: str, preload: Sequence[str],
             env: Optional[Mapping[str, str]]) -> dict[str, str]:
        layer = [str(RMPP_LAYER)] if self.rmpp else []
        faults = {f"IBSIM_RMPP_{key.upper()}": str(value) for key, value in self.faults.items()}
        return {**self.sim.env(node, [*layer, *preload]), **faults, **(env or {})}

    def _ask_sa(self, request: Mad) -> Mad:
        """On a fabric that loses packets, it asks again."""
        for _ in range(int(TIMEOUT) if "loss" in self.faults else 0):
            with contextlib.suppress(TimeoutError):
                return self.probe.call(request, self.probe.sm_lid, timeout=1)
        return self.probe.call(request, self.probe.sm_lid)

    def _smp_get(self, lid: int, attribute: int, modifier: int) -> bytes:
        answer = self.probe.call(Mad.smp(mad.GET, attribute, modifier, m_key=self.m_key), lid)
        if answer.status:
            raise LookupError(f"LID {lid} refused attribute {attribute:#x}: {answer.status:#x}")
        return answer.data


def _options_line(options: Optional[Mapping[str, object]]) -> dict[str, object]:
    return {} if options is None else {"event_plugin_options": plugin_options(options)}
