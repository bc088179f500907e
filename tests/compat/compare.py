# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What it means for JSON to be compatible: keys may be added, and nothing else changes."""

import math
import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Iterator, Mapping

TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")

# Of these, and of all within them, only the types count.
WORDING = {"detail", "message", "error", "advice", "label", "complaints", "warnings", "summary",
           "evidence"}
CHANCE = {"pid", "uid", "rate", "number", "qpn", "plugin_version", "library", "longest_hold_us",
          "longest_addition_us"}

# An old value and a new one that mean the same, by a regular expression for their path.
EQUIVALENT = {
    # Any row says this while a sweep sends its tables, and one may come at any time.
    r"\.left\.why$": (None, "the switches have yet to confirm their tables"),
    # Since 1.1.0 max_ber goes by a link's speed, which JSON gives as 0.
    r"\.max_ber": (1e-12, 0),
}

# What tells the members of a list apart.
IDENTITY = ("event", "check", "option", "guid", "port")


@dataclass(frozen=True)
class Leeway:
    """Keys beyond the usual ones that may differ, at any depth."""

    any_value: frozenset[str] = frozenset()
    any_type: frozenset[str] = frozenset()
    # A second right value, by a regular expression for paths such as ".ports.disabled".
    also: Mapping[str, object] = field(default_factory=dict)
    # Seconds by which times may differ.
    slack: float = math.inf
    # The ends of the paths whose times may differ by any amount.
    any_time: tuple[str, ...] = ()


def differences(old: Any, new: Any, leeway: Leeway = Leeway(), path: str = "",
                exact: bool = True) -> Iterator[str]:
    if any((old, new) == pair and re.search(where, path) for where, pair in EQUIVALENT.items()):
        return
    if type(old) is not type(new):
        yield f"{path}: {old!r} has become {new!r}, of another type"
    elif isinstance(old, dict):
        yield from _in_object(old, new, leeway, path, exact)
    elif isinstance(old, list):
        yield from _in_list(old, new, leeway, path, exact)
    elif isinstance(old, str) and TIME.fullmatch(old):
        slack = math.inf if path.endswith(leeway.any_time) else leeway.slack
        if not TIME.fullmatch(new) or _seconds_between(old, new) > slack:
            yield f"{path}: the time {old!r} has become {new!r}"
    elif exact and new != old and not any(
            re.search(where, path) and new == value for where, value in leeway.also.items()):
        yield f"{path}: {old!r} has become {new!r}"


def _seconds_between(one: str, other: str) -> float:
    times = [datetime.fromisoformat(time[:-1]) for time in (one, other)]
    return abs(times[0] - times[1]).total_seconds()


def _identity(member: Any) -> str:
    if not isinstance(member, dict):
        return ""
    return " ".join(str(member[key]) for key in IDENTITY
                    if isinstance(member.get(key), (str, int)))


def _by_chance(old: Mapping[str, Any]) -> set[str]:
    """The keys of this object whose values depend on timing."""
    if "event" in old:
        return {"traps"}  # more may come before the event is written
    if old.get("state") == "disabled":
        return {"routed_around"}  # the disable races with the sweep
    if old.get("state") == "active":
        return {"run"}  # it starts afresh after a pause of 5 s
    return set()


def _in_object(old: dict[str, Any], new: dict[str, Any], leeway: Leeway, path: str,
               exact: bool) -> Iterator[str]:
    free = WORDING | CHANCE | leeway.any_value | _by_chance(old)
    for key, value in old.items():
        if key not in new:
            yield f"{path}.{key} is missing"
        elif key not in leeway.any_type:
            yield from differences(value, new[key], leeway, f"{path}.{key}",
                                   exact and key not in free)


def _in_list(old: list[Any], new: list[Any], leeway: Leeway, path: str,
             exact: bool) -> Iterator[str]:
    """Order does not count. A list of ports or of subscribers may not grow; others may."""
    for member in old:
        name = _identity(member)
        yield from min((list(differences(member, other, leeway, f"{path}[{name}]", exact))
                        for other in new if _identity(other) == name),
                       key=len, default=[f"{path}[{name or member}] is missing"])
    rows = [[_identity(each) for each in side if _is_row(each)] for side in (old, new)]
    if len(rows[1]) > len(rows[0]):
        yield f"{path}: the rows {rows[0]} have become {rows[1]}"


def _is_row(member: Any) -> bool:
    return isinstance(member, dict) and "state" in member and "event" not in member
