# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The Slurm example and the Grafana dashboard, against the real programs on loopback."""

import contextlib
import functools
import getpass
import json
import os
import re
import shutil
import socket
import subprocess
import threading
import time
import urllib.parse
import urllib.request
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import Topology, fat_tree, wait_for
from harness.paths import SRCDIR, TRAPGUARD
from harness.process import Process
from links import flap, sweep, wait_row
from steps import NO_REMINDERS, flood

PATH = f"{TRAPGUARD.parent}:{os.environ.get('PATH', os.defpath)}:/usr/sbin"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool, path=PATH),
                              reason=f"needs {tool}; run scripts/install-packages site")


def start(fabric, name, *argv, **env):
    process = Process([shutil.which(name, path=PATH), *map(str, argv)], fabric.folder, name,
                      {"PATH": PATH, **env})
    fabric.callback(process.stop)
    return process


def reserve_port(fabric):
    """Bound and not listening: nobody else is given it, and a server may still take it."""
    holder = fabric.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


# Slurm gives a job nodes that it has yet to power on, so no slurmd has to run.
POWERED_ON_DEMAND = """SuspendProgram=/bin/true
ResumeProgram=/bin/true
SuspendTime=600
ResumeTimeout=600
NodeName=DEFAULT State=CLOUD"""


class Slurm:
    def __init__(self, fabric, lines=""):
        folder = fabric.folder / "slurm"
        folder.mkdir()
        self.env = {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": PATH}
        (folder / "slurm.conf").write_text(f"""ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={reserve_port(fabric)}
SlurmdPort={reserve_port(fabric)}
CommunicationParameters=NoCtldInAddrAny
SlurmUser={getpass.getuser()}
AuthType=auth/none
CredType=cred/none
SlurmdTimeout=0
MailProg=/bin/true
StateSaveLocation={folder}
SlurmctldPidFile={folder}/pid
{lines}
NodeName=gpu1 NodeAddr=127.0.0.1
NodeName=gpu2 NodeAddr=127.0.0.1 Port={reserve_port(fabric)}
PartitionName=all Nodes=ALL Default=YES
""")
        daemon = start(fabric, "slurmctld", "-D", **self.env)
        wait_for(lambda: "UP" in self.run("scontrol", "ping"), daemon.stderr.tail)

    def run(self, *argv):
        return subprocess.run(argv, env=self.env, capture_output=True, text=True, timeout=60,
                              check=False).stdout

    def drain_of(self, node):
        shown = self.run("scontrol", "show", "node", node)
        assert f"NodeName={node}" in shown
        return re.search(r"Reason=(.*) \[", shown)[1] if "DRAIN" in shown else None


@pytest.fixture
def cluster(make_fabric):
    names = {"host1-0": "gpu1.example.org HCA-1", "host1-1": "gpu1.example.org HCA-2",
             "host1-2": "gpu2 mlx5_0", "host1-3": "ALL"}
    tree = fat_tree()
    return make_fabric(Topology(re.sub(
        r'(?m)^(H?[cC]a\s+\d+ "(host1-\d)").*', lambda node: f'{node[1]} # "{names[node[2]]}"',
        tree.text), tree.peers))


@needs("slurmctld")
def test_slurm_drains_a_host_until_all_its_cables_are_sound(cluster):
    fabric = cluster
    slurm, sm = Slurm(fabric), fabric.start_sm(options=NO_REMINDERS)
    done = fabric.folder / "done"
    hook = start(fabric, "trapguard", "events", "--follow", "--since", "1h", "--exec",
                 f"tee event | {SRCDIR}/config/slurm-drain.sh && cat event >>{done}",
                 TRAPGUARD_SOCKET=str(sm.socket), **slurm.env)

    def settle():
        last = sm.ask("events")[-1]["number"]
        wait_for(lambda: done.exists() and f'"number": {last},' in done.read_text(),
                 hook.stderr.tail)
        return slurm.drain_of("gpu1"), slurm.drain_of("gpu2")

    def order(*argv):
        sm.cli(*argv)
        sweep(sm)
        return settle()

    assert order("disable", "leaf1/4") == (None, None)
    flood(fabric, fabric.port("leaf1", 1), 11)
    sm.wait_log("trapguard: noisy")
    assert settle() == ("trapguard: InfiniBand link: traps", None)
    assert order("disable", "leaf1/2")[0] == "trapguard: InfiniBand link: disabled, traps"
    assert order("release", "leaf1/1")[0] == "trapguard: InfiniBand link: disabled"
    assert order("release", "leaf1/2") == (None, None)

    slurm.run("scontrol", "update", "NodeName=gpu2", "State=DRAIN", "Reason=bad memory")
    assert order("disable", "leaf1/3") == order("release", "leaf1/3") == (None, "bad memory")


@needs("slurmctld")
def test_slurm_is_reconciled_after_a_restart_of_either(cluster):
    fabric, link = cluster, (("leaf1", 2), ("host1-1", 1))
    slurm, sm = Slurm(fabric), fabric.start_sm(options={"down_after": "300ms"})

    def start_hook():
        return start(fabric, "trapguard", "events", "--follow", "--exec-every", "1h", "--exec",
                     f"{SRCDIR}/config/slurm-drain.sh", TRAPGUARD_SOCKET=str(sm.socket), **slurm.env)

    def wait_drain(reason):
        wait_for(lambda: slurm.drain_of("gpu1") == reason, lambda: f"{reason}: {hook.stderr.tail()}")

    fabric.sim.unplug(link[0])
    wait_row(sm, link[0], causes=["down"])
    hook = start_hook()
    wait_drain("trapguard: InfiniBand link: down")
    sm.close()
    fabric.sim.plug(*link)
    wait_for(lambda: not fabric.sim.port_state(link[0]).training, "the link")
    sm = fabric.restart_sm(sm, options={})
    wait_drain(None)

    hook.stop()
    slurm.run("scontrol", "update", "NodeName=gpu1", "State=DRAIN", "Reason=trapguard: earlier")
    fabric.sim.unplug(link[0])
    wait_row(sm, link[0], link="Down", causes=[])
    subprocess.run([f"{SRCDIR}/config/slurm-drain.sh"], stdin=subprocess.DEVNULL, check=True, timeout=60,
                   env=slurm.env | {"TRAPGUARD_SOCKET": str(sm.socket)})
    assert slurm.drain_of("gpu1") == "trapguard: earlier"
    fabric.sim.plug(*link)
    wait_row(sm, link[0], link="Active")
    hook = start_hook()
    wait_drain(None)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@needs("prometheus")
def test_every_query_of_the_dashboard_finds_something(fabric):
    dashboard = json.loads((SRCDIR / "config" / "trapguard.dashboard.json").read_text())
    sm = fabric.start_sm(options={"metrics_file": fabric.folder / "metrics",
                                  "metrics_interval": "100ms", **NO_REMINDERS})
    flap(fabric, sm, ("leaf2", 1))
    flood(fabric, fabric.port("leaf1", 5), 11)

    Quiet.extensions_map = {"": "text/plain; version=0.0.4"}
    exporter = fabric.enter_context(ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Quiet, directory=fabric.folder)))
    threading.Thread(target=exporter.serve_forever, daemon=True).start()
    fabric.callback(exporter.shutdown)
    conf, address = fabric.folder / "prometheus.yml", f"127.0.0.1:{reserve_port(fabric)}"
    conf.write_text(json.dumps({"scrape_configs": [{
        "job_name": "node", "scrape_interval": "1s",
        "static_configs": [{"targets": [f"127.0.0.1:{exporter.server_port}"]}]}]}))
    server = start(fabric, "prometheus", f"--config.file={conf}", f"--web.listen-address={address}",
                   f"--storage.tsdb.path={fabric.folder}/data")

    def get(path, **keys):
        with contextlib.suppress(OSError), DIRECT.open(
                f"http://{address}/api/v1/{path}?{urllib.parse.urlencode(keys)}") as answer:
            return json.load(answer)["data"]

    metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)",
                                 dashboard["templating"]["list"][1]["query"]).groups()
    guid, = wait_for(lambda: get(f"label/{label}/values", **{"match[]": metric}), server.stderr.tail)
    assert guid == sm.ask("status")[0]["sm"]["guid"]
    found = {}
    for panel in dashboard["panels"]:
        for target in panel["targets"]:
            query = target["expr"].replace("$sm", guid).replace("$__rate_interval", "1m")
            series = wait_for(lambda: (get("query", query=query) or {}).get("result"), query)
            found[panel["title"]] = series
            for name in re.findall(r"\{\{(\w+)\}\}", target.get("legendFormat", "")):
                assert all(name in one["metric"] for one in series), query
    assert found["Cables noisy"][0]["value"][1] == "1"
    assert [one["metric"]["name"] for one in found["Ports by cause"]] == ["leaf1"]


@needs("slurmctld")
def test_a_slurm_job_is_asked_about_by_its_number(cluster):
    fabric = cluster
    slurm, sm = Slurm(fabric, POWERED_ON_DEMAND), fabric.start_sm()

    def ask(job):
        return subprocess.run([SRCDIR / "config/slurm-job-path.sh", job, "--json"], text=True,
                              env=slurm.env | {"TRAPGUARD_SOCKET": str(sm.socket)},
                              capture_output=True, timeout=60, check=False)

    def next_second():
        now = int(time.time())
        wait_for(lambda: time.time() > now + 1.01, "the next second, as Slurm counts no finer")

    flap(fabric, sm, ("leaf1", 1))
    next_second()
    slurm.run("sbatch", "--hold", "--nodes=2", "--output=/dev/null", "--wrap=true")
    assert "job 1 has not started" in ask("1").stderr
    slurm.run("scontrol", "release", "1")
    wait_for(lambda: "gpu" in slurm.run("squeue", "--format=%N"), "the job's nodes")
    running = ask("1")
    assert (running.stderr, json.loads(running.stdout or "{}").get("result")) == ("", "sound")
    flap(fabric, sm, ("leaf1", 3))
    slurm.run("scancel", "1")
    next_second()
    flap(fabric, sm, ("leaf1", 2))
    answer = json.loads(ask("1").stdout)
    assert answer["hosts"] == ["gpu1", "gpu2"] and len(answer["cables"]) == 1
    assert "did cross" in answer["verdict"] and "gpu2 mlx5_0/1 <-> leaf1/3" in answer["verdict"]
    assert "does not know job 2" in ask("2").stderr and "a job's number" in ask("gpu1").stderr
