# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""`trapguard check-config`, with the real opensm as the judge of how a file is read."""

import json
import os
import subprocess

import pytest

from harness.paths import SRCDIR, TRAPGUARD, program

NAME = "event_plugin_name trapguard\n"
OPTIONS = "event_plugin_options "
RATE = "trapguard.report_rate=5"

GOOD = {
    "plain": f"{NAME}{OPTIONS}{RATE}\nbabbling_port_policy TRUE\n",
    "crlf": f"{NAME}\n{OPTIONS}{RATE}\nsweep_on_trap FALSE\n".replace("\n", "\r\n"),
    "quotes": f"  event_plugin_name\t'trapguard'\n{OPTIONS} \"{RATE}\" # five",
    "others": f"event_plugin_name other,trapguard\n{OPTIONS}--level 3 {RATE} report_rate=9\n",
    "after null": f"event_plugin_name (null)\n{OPTIONS}(null)\n{NAME}{OPTIONS}{RATE}\n",
    "longest line": NAME + OPTIONS + RATE.rjust(1022 - len(OPTIONS)) + "\n",
    "engines": f"{NAME}{OPTIONS}{RATE}\nrouting_engine 'ftree, updn\tminhop,,no_fallback'\r\n",
    "engine replaced": f"routing_engine ar_updn\n{NAME}{OPTIONS}{RATE}\nrouting_engine (null)\n",
    "mark before a comment": f"\ufeff# ours\n{NAME}{OPTIONS}{RATE}\n",
}

# The text, then the line and a part of the message.
BAD = {
    "value": (f"{NAME}{OPTIONS}trapguard.report_rate=0\n", 2, "from 1 to 100000"),
    "key": (f"{NAME}{OPTIONS}trapguard.rate=5\n", 2, "trapguard.rate=5: no such option"),
    "no prefix": (f"{NAME}{OPTIONS}report_rate=5\n", 2, "trapguard.KEY=VALUE"),
    "small true": (f"{NAME}babbling_port_policy true\n", 2, "as FALSE"),
    "spaced equals": (f"{NAME}sweep_on_trap = TRUE\n", 2, "as FALSE"),
    "equals": (f"{NAME}babbling_port_policy=TRUE\n", 2, "a space and the value"),
    "capitals": (f"{NAME}Event_Plugin_Options {RATE}\n", 2, "write event_plugin_options"),
    "misspelt": (f"{NAME}event_plugin_option {RATE}\n", 2, "the keys are"),
    "own line": (f"{NAME}{RATE}\n", 2, "belongs on the event_plugin_options line"),
    "hash": (f"{NAME}{OPTIONS}trapguard.max_ports=16#a {RATE}\n", 2, "starts a comment"),
    "replaced": (f"{NAME}{OPTIONS}{RATE}\n{OPTIONS}(null)\n", 3, "that of line 2"),
    "long line": (NAME + OPTIONS + f"{RATE}0".rjust(1023 - len(OPTIONS)), 2, "1023 characters"),
    "long comment": (f"{NAME}{'#' * 1022}babbling_port_policy TRUE\n", 2, "cuts a line at 1022"),
    "mark": (f"\ufeff{NAME}", 1, "byte order mark"),
    "cr": (f"# ours\r{NAME}", 1, "carriage return"),
    "utf-16": ("\0".join(NAME), 1, "UTF-16"),
    "empty": ("", 0, "event_plugin_name trapguard"),
    "file name": ("event_plugin_name libtrapguard.so\n", 1, "not load"),
    "engine": (f"{NAME}routing_engine ar_updn\n", 2, "'ar_updn', and skips it and tries minhop"),
    "later engine": (f"routing_engine ftree,ar_updn\n{NAME}", 1, "'ar_updn'"),
    "earlier engine": (f"{NAME}routing_engine ar_ftree updn\r\n", 2, "tries updn"),
    "engine in capitals": (f"{NAME}routing_engine torus-2qos\n", 2, "no routing engine 'torus-2qos'"),
    "no engine left": (f"{NAME}routing_engine ar_updn,no_fallback\n", 2, "routes nothing"),
    "no_fallback alone": (f"{NAME}routing_engine no_fallback\n", 2, "routes nothing"),
    "engine with equals": (f"{NAME}routing_engine=updn\n", 2, "a space and the value"),
    "engine none": (f"{NAME}routing_engine updn,none\n", 2, "crashes"),
    "second comma": ("event_plugin_name a,b,trapguard\n", 1, "not load"),
}


def run(*arguments):
    return subprocess.run([TRAPGUARD, "check-config", *arguments], capture_output=True, text=True,
                          timeout=60, check=False)


def check(path):
    result = run("--json", path)
    verdict = json.loads(result.stdout)
    assert result.returncode == (0 if verdict["ok"] else 1)
    assert verdict["ok"] == (not verdict["mistakes"])
    return verdict


@pytest.fixture
def conf(tmp_path):
    def write(text):
        path = tmp_path / "opensm.conf"
        path.write_bytes(text.encode())
        return path

    return write


@pytest.mark.parametrize("case", GOOD)
def test_good(conf, case):
    verdict = check(conf(GOOD[case]))
    assert verdict["mistakes"] == []
    assert verdict["loaded"] and verdict["options"]["report_rate"] == 5


@pytest.mark.parametrize("case", BAD)
def test_mistake(conf, case):
    text, line, part = BAD[case]
    first = check(conf(text))["mistakes"][0]
    assert first["line"] == line and part in first["message"]


@pytest.mark.parametrize("case", [*GOOD, *BAD])
def test_agrees_with_opensm(conf, tmp_path, case):
    """`opensm -c` writes back what it understood, and exits before it opens an adapter."""
    path = conf(GOOD[case] if case in GOOD else BAD[case][0])
    understood = tmp_path / "understood.conf"
    subprocess.run([program("opensm"), "-F", path, "-c", understood], check=True, timeout=60,
                   capture_output=True)
    ours, theirs = check(path), check(understood)
    for key in ("loaded", "babbling_port_policy", "sweep_on_trap", "routing_engine", "options"):
        assert ours[key] == theirs[key]


def test_knows_the_engines_that_opensm_has(conf, fabric):
    """At this level OpenSM logs its table of engines, in which "none" is no engine."""
    sm = fabric.start_sm(plugins=(), conf={"log_flags": "0x07"})
    theirs = {line.split()[-4] for line in sm.log.lines(r"name: \S+ - Type: ")} - {"none"}
    [mistake] = check(conf(f"{NAME}routing_engine ar_updn\n"))["mistakes"]
    assert set(mistake["message"].split("it has ")[1].split(", ")) == theirs


def test_another_plugin_may_add_an_engine(conf):
    path = conf("event_plugin_name other trapguard\nrouting_engine ar_updn\n")
    verdict = check(path)
    assert verdict["ok"] and [each["line"] for each in verdict["warnings"]] == [2]
    assert f"{path}:2: unless another plugin adds" in run(path).stderr


def test_sample_is_right():
    assert check(SRCDIR / "config" / "opensm.conf.sample")["ok"]


def test_text(conf):
    path = conf(f"{NAME}{OPTIONS}trapguard.report_interval=1.5m trapguard.max_ports=\x1b[2J\n")
    result = run(path)
    rows = [line.split()[:2] for line in result.stdout.splitlines()]
    assert ["trapguard.report_interval", "90s"] in rows
    assert ["trapguard.max_ports", "131072"] in rows
    assert f"{path}:2: trapguard.max_ports=\\x1b[2J: " in result.stderr
    assert result.returncode == 1


def test_durations_are_seconds_in_json(conf):
    options = check(conf(f"{NAME}{OPTIONS}trapguard.report_timeout=250ms\n"))["options"]
    assert (options["report_timeout"], options["report_interval"]) == (0.25, 10)


def test_unreadable(conf, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path, cause in ((tmp_path / "none", "No such file"), (tmp_path, "not a regular file"),
                        (tmp_path / "pipe", "not a regular file"),
                        (conf("\n" * (2**20 + 1)), "1 MiB")):
        result = run(path)
        assert result.returncode == 1 and f"{path}: " in result.stderr and cause in result.stderr
    assert run().returncode == 2


def test_control_characters_stay_text(tmp_path):
    path = tmp_path / "opensm.conf"
    path.write_text(f"{NAME}{OPTIONS}trapguard.protect=leaf\x1b[2J trapguard.protect=a/256\n")
    result = subprocess.run([TRAPGUARD, "check-config", path], capture_output=True, text=True,
                            timeout=60)
    assert "[2J" in result.stdout and "\x1b" not in result.stdout + result.stderr
