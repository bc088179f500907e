# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Bash completion, typed at a real interactive bash."""

import os
import re
import subprocess

import pytest

from harness import fat_tree
from harness.paths import SRCDIR, TRAPGUARD
from harness.topology import from_cables
from steps import POLICY_ON, flood, raise_and_wait, wait_disabled

INSERT_ALL, LINE_START = "\x1b*", "\x01"


@pytest.fixture
def typed(tmp_path):
    """Gives the arguments that trapguard would get after these keys, and checks for side effects."""
    home = tmp_path / "home"
    home.mkdir()
    (home / "my opensm.conf").touch()

    def type_keys(keys, **variables):
        script = (f"source '{SRCDIR}/config/trapguard.bash'\n"
                  "show() { shift; printf '%s\\0' \"$@\"; }\n"
                  f"trapguard {keys}{LINE_START}show \n")
        result = subprocess.run(
            ["bash", "--norc", "-i"], input=script, cwd=home, capture_output=True, timeout=120,
            encoding="utf-8", errors="replace", start_new_session=True,
            env={**os.environ, "PATH": f"{TRAPGUARD.parent}:{os.defpath}", "HOME": str(home),
                 "HISTFILE": "", "INPUTRC": os.devnull, "TERM": "dumb", "LC_ALL": "C.UTF-8",
                 "TRAPGUARD_RUN_DIR": str(tmp_path), "TRAPGUARD_SOCKET": "",
                 "TRAPGUARD_TIMEOUT": "60s", **variables})
        assert not re.search(r"bash: (?!cannot set terminal|no job control)", result.stderr)
        assert os.listdir(home) == ["my opensm.conf"]
        return result.stdout.split("\0")[:-1]

    return type_keys


def help_of(*command):
    return subprocess.run([TRAPGUARD, *command, "--help"], capture_output=True, text=True,
                          timeout=60).stdout


def test_it_knows_every_command_and_option(typed):
    commands = re.findall(r"^  ([a-z-]+)  ", help_of(), re.MULTILINE)
    assert "listen" in commands and typed(INSERT_ALL) == sorted(commands)
    for command in commands:
        options = re.findall(r"^  (?:-\w, )?(--[a-z-]+)", help_of(command), re.MULTILINE)
        assert typed(f"{command} --{INSERT_ALL}") == [command, *sorted(options)]


@pytest.mark.parametrize("keys, arguments", [
    ("--ver\t", "--version"),
    ("help subs\t", "help|subscribers"),
    ("--socket=a:b subs\t", "--socket=a:b|subscribers"),
    ("--socket status subs\t", "--socket|status|subscribers"),
    ("nonsense --j\t", "nonsense|--j"),
    ("check-config my\t", "check-config|my opensm.conf"),
    ("status my\t", "status|my"),
    ("ports --node-name-map=my\t", "ports|--node-name-map=my opensm.conf"),
    ("listen --sa-key-file my\t", "listen|--sa-key-file|my opensm.conf"),
    ("explain --m-key-file=my\t", "explain|--m-key-file=my opensm.conf"),
    ("scan --from my\t", "scan|--from|my opensm.conf"),
    ("scan --plan=my\t", "scan|--plan=my opensm.conf"),
    ("watch -F my\t", "watch|-F|my opensm.conf"),
    ("watch --keys my\t", "watch|--keys|my"),
    ("ports --state no\t", "ports|--state|noisy"),
    ("ports --state=held,mu\t", "ports|--state=held,muted"),
    ("events -fe disable-\t", "events|-fe|disable-failed"),
    ("listen --trap 12\t", "listen|--trap|129"),
    (f"send -t 13{INSERT_ALL}", "send|-t|130|131"),
    ("ports --cs\t", "ports|--csv"),
    ("explain --al\t", "explain|--all"),
    ("release --forg\t", "release|--forget"),
    ("mute -m 'a b' leaf1/2 of\t", "mute|-m|a b|leaf1/2|off"),
    ("disable lea\t", "disable|lea"),
    ("--socket '$(touch x)' disable lea\t", "--socket|$(touch x)|disable|lea"),
])
def test_values(typed, keys, arguments):
    assert typed(keys) == arguments.split("|")


def test_ports_are_those_of_the_ledger(fabric, typed):
    sm = fabric.start_sm(conf=POLICY_ON)
    off, other = fabric.port("leaf1", 2), fabric.port("leaf2", 5)
    flood(fabric, other, 1)
    flood(fabric, off, 251)
    wait_disabled(fabric, off)
    sm.wait_log("trapguard: disabled")
    reach = {"TRAPGUARD_SOCKET": str(sm.socket)}
    assert typed(f"explain {INSERT_ALL}", **reach)[1:] == \
        ["host1-1/1", "leaf1/2", "leaf2/5", "spine0/5"]
    assert typed(f"release {INSERT_ALL}", **reach)[1:] == ["host1-1/1", "leaf1/2"]
    assert typed(f"--socket {sm.socket} events --port=sp\t")[-1] == "--port=spine0/5"
    assert f"{other.node.guid:#018x}/5" in typed(f"mute 0x{INSERT_ALL}", **reach)


def test_labels_follow_a_second_slash(make_fabric, typed):
    fabric = make_fabric(from_cables([(("host0", 1), ("ndr", 1)), (("host1", 1), ("ndr", 24))],
                                     {"ndr": 65}))
    sm = fabric.start_sm()
    flood(fabric, fabric.port("ndr", 24), 1)
    reach = {"TRAPGUARD_SOCKET": str(sm.socket)}
    assert typed("explain ndr/12/\t", **reach) == ["explain", "ndr/12/2"]
    assert typed("explain host1/1 nd\t", **reach) == ["explain", "host1/1", "ndr/24"]


def test_names_stay_text(make_fabric, typed):
    names = ["a$(touch x) `touch y`", "b;touch x:MQM8700/U1", "c'q' !! * >x =@ $HOME", "d  e&f|g"]
    topology = fat_tree()
    for index, name in enumerate(names):
        topology.text = topology.text.replace(f'1 "host1-{index}"', f'1 "host1-{index}" # "{name}"')
    fabric = make_fabric(topology)
    sm = fabric.start_sm()
    raise_and_wait(fabric, [fabric.port("leaf1", number).notice(129) for number in range(1, 5)])
    reach = {"TRAPGUARD_SOCKET": str(sm.socket)}
    for name in names:
        for quote in "", "'", '"':
            assert typed(f"explain {quote}{name[0]}\t", **reach) == ["explain", f"{name}/1"]
        sm.cli("mute", f"{name}/1", "1m")
    assert typed("explain b\\;touch\\ x:M\t", **reach)[-1] == f"{names[1]}/1"


def test_a_name_that_would_mislead_gives_way_to_the_guid(fabric, typed, tmp_path):
    sm = fabric.start_sm()
    raise_and_wait(fabric, [fabric.port("leaf1", number).notice(129) for number in range(1, 5)])
    hosts = [row["peer"] for row in sm.ask("ports") if row["name"] == "leaf1"]
    names = tmp_path / "names"
    names.write_text("".join(f'{host["node_guid"]} "{name}"\n'
                             for host, name in zip(hosts, ["twin", "TWIN", "7", "größe"])),
                     encoding="utf-8")
    offered = typed(f"--socket={sm.socket} disable --node-name-map {names} {INSERT_ALL}")[4:]
    assert offered == [*sorted(f"{host['guid']}/1" for host in hosts),
                       *(f"leaf1/{number}" for number in range(1, 5))]
