# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Which ERR lines of opensm.log fail a test, and patterns for those that many tests expect."""

import re
from typing import Collection, Iterable

# A standby polls a master that has gone, perhaps with a question unanswered.
MASTER_GONE = r"ERR 3113: .*SubnGet\(SMInfo\)"
# On ibsim, `trapguard listen` poses as an SM to get Reports, and has no SM_Key.
LISTENER = "ERR 2F18"
# A Report that was not answered, or had nowhere to go.
REPORT_FAILED = r"ERR 1A06: .*SubnAdmReport|ERR 541[23]: .*class=0x3"
# A link went just before OpenSM armed it.
SET_REFUSED = "ERR 0F10"

# These only accompany the line that names a failed MAD: ERR 3113 for an SMP, 1A06 for the SA.
_COMPANIONS = "ERR (5410|5411|3119|3120)"
_TIMED_OUT_SMP = re.compile(r"ERR 3113: .*IB_TIMEOUT.* TID (0x[0-9a-f]+)")
_REFUSAL = "ERR 3111: Received MAD with error status = 0x1C"
# OpenSM follows the refusal of a Set of its own with one of these, and one of ours with neither.
_OWN_REFUSAL = re.compile(f"{SET_REFUSED}|status 0x1c for SetResp\\(\\) during ACTIVE transition")


def unexpected(log: str, expected: Iterable[str], cut_off: Collection[int]) -> list[str]:
    """`cut_off` holds the TIDs of the SMPs that met a link that was down, or an SM that had left.

    No SM can avoid those when either goes in mid-sweep, which is a matter of chance.
    """
    allowed = re.compile("|".join(f"(?:{pattern})" for pattern in [_COMPANIONS, *expected]))

    def is_cut_off(line: str) -> bool:
        match = _TIMED_OUT_SMP.search(line)
        return bool(match and int(match[1], 16) & 0xFFFFFFFF in cut_off)

    lines = [line for line in log.split("\n")[:-1]
             if " ERR " in line and not allowed.search(line) and not is_cut_off(line)]
    if sum(_REFUSAL in line for line in lines) <= len(_OWN_REFUSAL.findall(log)):
        return [line for line in lines if _REFUSAL not in line]
    return lines
