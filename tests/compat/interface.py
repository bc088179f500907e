# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What a build offers without a fabric: options, flags, exit codes and symbols."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any, Sequence

from harness.paths import BUILDDIR, IBSIM_RMPP, TRAPGUARD
from harness.wait import TIMEOUT

PLUGIN = "plugin/.libs/libtrapguard.so"
LIBRARIES = ("rmpp/.libs/libibrmpp.so", "rmpp/umad/.libs/libibrmpp-umad.so", PLUGIN)

# The ends of each range, what lies just beyond them, and each way to write a value.
_SWITCH = "yes no true false on off 1 0 YES maybe"
_ACTION = "report avoid disable ignore"
_PATH = f"/a relative /{'p' * 510} /{'p' * 511}"
VALUES = {
    "report_interval": "99ms 100ms 1h 3600001ms 90 1.5s 1m30s 2min 3sec 200000us 1hour",
    "report_timeout": "49ms 50ms 1m 60001ms", "report_rate": "0 1 100000 100001 0x10",
    "report_window": "0 1 64 65", "max_in_flight": "1 2 500 501",
    "max_subscribers": "0 1 16384 16385", "max_ports": "15 16 1048576 1048577",
    "max_disables": "-1 0 1000 1001",
    "protect": "leaf1 leaf1/2 12/3 0x0002c90000200000/4,spine0/1 leaf1/256",
    "dry_run": _SWITCH, "auto_release": "0 1ms 30d 30d1s",
    "socket": f"relative /{'s' * 106} /{'s' * 107}", "socket_group": f"root 0 {'g' * 64}",
    "state_file": _PATH, "journal": _PATH, "journal_size": "4095 4096 1G 1025M 8k 2MiB",
    "syslog": "yes no", "metrics_file": _PATH, "metrics_interval": "99ms 100ms 1h 3600001ms",
    "metrics_ports": "-1 0 10000 10001", "inband": "yes no",
    "subscriber_timeout": "0 1ms 30d 30d1s", "min_uplinks": "0 1 0% 100% 101%", "observe": "yes no",
    "on_flapping": _ACTION, "on_errors": _ACTION, "on_degraded": _ACTION,
    "flap_count": "1 2 16 17", "flap_window": "999ms 1s 1d 1d1s", "flap_quiet": "999ms 1s 1d 1d1s",
    "max_ber": "1e-2 1e-3 1e-18 1e-19 0 auto", "down_after": "99ms 100ms 1d 1d1s",
    "poll_interval": "0 1s 1d 1d1s", "history": "yes no", "history_file": _PATH,
    "history_size": "255k 256k 1G 1025M",
}

# No plugin runs for these.
FAILURES = ("", "nonsense", "--nonsense", "--version", "help", "help status", "status",
            "status --nagios", "status --nagios --nonsense", "status surplus", "ports",
            "ports --state nonsense", "ports --sa-key 1", "top --json", "events", "subscribers",
            "events --event nonsense", "events --exec-text", "explain", "explain leaf1/2",
            "disable", "disable leaf1/2", "release leaf1/2", "mute leaf1/2", "mute leaf1/2 soon",
            "mute leaf1/2 1h", "reload", "check-config", "check-config absent.conf")

# What --help leaves out: the spellings of infiniband-diags.
_ADAPTER = {"--Ca": "NAME", "--Port": "N"}
HIDDEN = {"explain": {"--m_key": "KEY", **_ADAPTER}, "ports": _ADAPTER, "listen": _ADAPTER,
          "send": _ADAPTER}
_FLAG = re.compile(r"^ +(?:(-\w), )?(--[\w-]+)(?:[= ]([A-Z]\S*))?", re.MULTILINE)


def run(folder: Path, *argv: object) -> subprocess.CompletedProcess[str]:
    """In a folder that has no socket, so that no real OpenSM is found."""
    env = {**os.environ, "TRAPGUARD_RUN_DIR": str(folder), "TRAPGUARD_SOCKET": ""}
    return subprocess.run(list(map(str, argv)), cwd=folder, env=env, check=False,
                          capture_output=True, text=True, timeout=TIMEOUT)


def check_config(folder: Path, words: str) -> dict[str, Any]:
    (folder / "opensm.conf").write_text(
        f"event_plugin_name trapguard\nevent_plugin_options {words or '(null)'}\n")
    result = run(folder, TRAPGUARD, "check-config", "--json", "opensm.conf")
    return {"status": result.returncode, **json.loads(result.stdout)}


def option_outcome(folder: Path, key: str, text: str) -> dict[str, Any]:
    report = check_config(folder, f"trapguard.{key}={text}")
    return {"status": report["status"], "value": report["options"][key]}


def exit_status(folder: Path, line: str) -> int:
    return run(folder, TRAPGUARD, *shlex.split(line)).returncode


def argv_of(command: str) -> Sequence[object]:
    name, *rest = command.split()
    return [IBSIM_RMPP if name == "ibsim-rmpp" else TRAPGUARD, *rest]


def flags(folder: Path) -> dict[str, dict[str, str]]:
    """By command: each flag's spellings, and the name of its value if it takes one."""
    overview = run(folder, TRAPGUARD, "--help").stdout
    names = re.findall(r"^  ([a-z][a-z-]+)  ", overview, re.MULTILINE)
    found: dict[str, dict[str, str]] = {}
    for command in ("trapguard", *(f"trapguard {name}" for name in names), "ibsim-rmpp"):
        text = run(folder, *argv_of(command), "--help").stdout
        found[command] = {f"{short} {long}".strip(): value
                          for short, long, value in _FLAG.findall(text)}
        found[command] |= HIDDEN.get(command.split()[-1]) or {}
    return found


def event_names(folder: Path) -> list[str]:
    complaint = run(folder, TRAPGUARD, "events", "--event", "nonsense").stderr
    return re.split(r", | or ", complaint.partition(" any of ")[2].partition(", not ")[0])


def exports(library: str) -> dict[str, Any]:
    def output(*argv: str) -> str:
        return subprocess.check_output([*argv, BUILDDIR / library], text=True)

    symbols = output("nm", "--dynamic", "--defined-only", "--with-symbol-versions").splitlines()
    return {"soname": re.findall(r"SONAME +(\S+)", output("objdump", "-p"))[0],
            "symbols": sorted(line.split(maxsplit=1)[1] for line in symbols)}
