# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""`ibsim-rmpp --strict` as a shell script uses it."""

import os
import signal
import subprocess
import uuid
from pathlib import Path

import pytest

from harness import fat_tree, wait_for
from harness.paths import IBSIM_RMPP


@pytest.fixture
def run(tmp_path):
    def call(*argv, commands="", topology=fat_tree().text, sockname=f"tg-{uuid.uuid4().hex}"):
        (tmp_path / "fabric.topo").write_text(topology)
        return subprocess.run([IBSIM_RMPP, *argv], input=commands + "Quit\n", cwd=tmp_path,
                              env={**os.environ, "IBSIM_SOCKNAME": sockname}, check=False,
                              capture_output=True, text=True, timeout=30)

    return call


def test_commands_come_on_stdin_and_those_of_ibsim_pass(run):
    result = run("--strict", "-s", "-N", "100", "fabric.topo", commands="""\
poweroff "leaf1"
PortState "host1-0"[1]
Dump "host1-0"
Baselid "host2-0"[1] 0x63
PortState "host2-0"[1]
Help
""")
    assert result.returncode == 0
    for text in ("MaxNetNodes    = 100", "state=Down physical=Polling training=0", "Down/Polling",
                 " lid=99 ", "PerformanceSet", 'PowerCycle "node"'):
        assert text in result.stdout


def test_a_bad_command_is_refused_with_its_cause(run):
    causes = {
        'PowerOff "nobody"': "PowerOff: there is no such node",
        'PortState "leaf0"[10]': "PortState: there is no such port",
        'PortState "host0-0"[0]': "PortState: there is no such port",
        'PortState "leaf0"': 'usage: PortState "node"[port]',
        "Delay soon": 'usage: Delay {"node"} MS',
        "Delay 99999999999999999999": "Delay: the number is above 86400000",
        'Link "leaf0"[9] "leaf1"[1]': "Link: one of the ports has a cable",
        'Link "leaf0"[9] "leaf0"[9]': "Link: a cable needs two ports",
        'Link "leaf0"[9] "leaf1"[0]': "Link: port 0 takes no cable",
        'Unlink "leaf0"[9]': "Unlink: the port has no cable",
        'ReLink "leaf0"[9]': "ReLink: the port has had no cable, or one of its ends is taken",
        "!file": "send the file's lines to the console instead",
        "x" * 127: "the line is longer than 126 bytes"}
    result = run("--strict", "fabric.topo", commands="\n".join(causes) + "\n")
    assert [line.partition("# error: ")[2] for line in result.stdout.splitlines()
            if "# error: " in line] == list(causes.values())


@pytest.mark.parametrize("argv, keys, status, cause", [
    (["--strict"], {}, 2, "usage: ibsim-rmpp --strict"),
    (["--strict", "-f", "out", "fabric.topo"], {}, 2, "usage: ibsim-rmpp --strict"),
    (["--seed", "1", "--strict", "fabric.topo"], {}, 2, "--strict must come first"),
    (["--strict", "fabric.topo"], {"sockname": "x" * 81}, 2, "longer than 80 bytes"),
    (["--strict", "missing.topo"], {}, 1, "can't open net configuration file"),
    (["--strict", "fabric.topo"], {"topology": fat_tree().text.replace("leaf1", "x" * 32)}, 1,
     "is longer than 31 bytes")])
def test_a_bad_start_names_its_cause(run, argv, keys, status, cause):
    result = run(*argv, **keys)
    assert result.returncode == status and cause in result.stdout + result.stderr


def test_nine_clients_fit_and_a_killed_one_frees_its_slot(make_fabric):
    fabric = make_fabric()
    sm = fabric.start_sm(plugins=())
    for _ in range(7):
        fabric.client("host1-0")
    with pytest.raises(ConnectionError):
        fabric.client("host1-0")
    sm.kill()
    fabric.start_sm(plugins=())
    fabric.sim.power_cycle("host2-0")  # which needs the tenth


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_ibsim_ends_with_it(make_fabric, number):
    sim = make_fabric().sim
    own_socket = f"@{sim.sockname}/ibsim:out0"
    assert own_socket in Path("/proc/net/unix").read_text(errors="replace")
    assert sim.stop(number) == -number
    wait_for(lambda: own_socket not in Path("/proc/net/unix").read_text(errors="replace"),
             "ibsim to end")
