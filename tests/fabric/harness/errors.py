# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Which ERR lines of opensm.log fail a test, and patterns for those that many tests expect."""

import re
from typing import Collection, Iterable, Iterator, NamedTuple

from .topology import End

# A standby polls a master that has gone, perhaps with a question unanswered.
MASTER_GONE = r"ERR 3113: .*SubnGet\(SMInfo\)"
# On ibsim, `trapguard listen` poses as an SM to get Reports, and has no SM_Key.
LISTENER = "ERR 2F18"
# Unlike Linux, umad2sim hands an SM that is starting the MADs of a class that it has yet to bind.
UNBOUND_CLASS = "ERR 5407: invalid mad agent"
# A Report that was not answered, or had nowhere to go.
REPORT_FAILED = r"ERR 1A06: .*SubnAdmReport|ERR 541[23]: .*class=0x3"
# A link went just before OpenSM armed it.
SET_REFUSED = "ERR 0F10"

# These only accompany the line that names a failed MAD: ERR 3113 for an SMP, 1A06 for the SA, and
# 5430 for one that could not be sent.
_COMPANIONS = "ERR (5410|5411|3119|3120|3E03|4C04)"
# A request was repeated before OpenSM had answered it, and the kernel refuses the second answer.
_ANSWERED_TWICE = r"ERR 5430: .* Method 0x[89][0-9A-F], .*\(Invalid argument\)"
# A switch resends a trap until an SM answers, so it can reach a new SM that knows no LID yet.
_EARLY_TRAP = re.compile(r"ERR (7504|3809)")
_TIMED_OUT_SMP = re.compile(r"ERR 3113: .*IB_TIMEOUT.* TID (0x[0-9a-f]+)")
_UNKNOWN_FAR_END = re.compile(r"ERR 3315: .*? \((.*)\) port (\d+)\.")
_LOST_BLOCK = re.compile(r"ERR 3113: .*SubnSet\(LinearForwardingTable\)")
_STALE_TABLE = "ERR 331D"
_REFUSAL = "ERR 3111: Received MAD with error status = 0x1C"
# OpenSM follows the refusal of a Set of its own with one of these, and one of ours with neither.
_OWN_REFUSAL = re.compile(f"{SET_REFUSED}|status 0x1c for SetResp\\(\\) during ACTIVE transition")

# An expected error has its whole number, as in "ERR 1000", "ERR 541[23]: words" or "ERR (7504|3809)".
_NUMBER = r"(?:[0-9A-Z]|\[[0-9A-F]+\]){4,}"
_NAMED = rf"ERR (?:{_NUMBER}|\({_NUMBER}(?:\|{_NUMBER})*\))(?::[^|]*)?"


class Losses(NamedTuple):
    """What the simulator saw go. Whether that happens in mid-sweep is a matter of chance."""

    cut_off: Collection[int]  # the TIDs of SMPs that met a link that was down, or no SM
    went_down: Collection[End]


def unexpected(log: str, expected: Iterable[str], losses: Losses) -> list[str]:
    expected = list(expected)
    if wide := [each for each in expected if not re.fullmatch(rf"{_NAMED}(?:\|{_NAMED})*", each)]:
        raise ValueError(f"name each expected error by its whole number: {wide}")
    allowed = re.compile("|".join(f"(?:{pattern})"
                                  for pattern in [_COMPANIONS, _ANSWERED_TWICE, *expected]))
    lines = [line for line in _without_early_traps(_without_stale_tables(log.split("\n")[:-1]))
             if " ERR " in line and not allowed.search(line) and not _follows_from(losses, line)]
    if sum(_REFUSAL in line for line in lines) <= len(_OWN_REFUSAL.findall(log)):
        return [line for line in lines if _REFUSAL not in line]
    return lines


def _follows_from(losses: Losses, line: str) -> bool:
    if smp := _TIMED_OUT_SMP.search(line):
        return int(smp[1], 16) & 0xFFFFFFFF in losses.cut_off
    end = _UNKNOWN_FAR_END.search(line)
    return bool(end and (end[1], int(end[2])) in losses.went_down)


def _without_early_traps(lines: Iterable[str]) -> Iterator[str]:
    swept = False
    for line in lines:
        swept |= "SUBNET UP" in line
        if swept or not _EARLY_TRAP.search(line):
            yield line


def _without_stale_tables(lines: Iterable[str]) -> Iterator[str]:
    """A sweep that has lost a block of a table says so again at its end."""
    lost_block = False
    for line in lines:
        if _LOST_BLOCK.search(line):
            lost_block = True
        elif "SUBNET UP" in line:
            lost_block = False
        if not (lost_block and _STALE_TABLE in line):
            yield line
