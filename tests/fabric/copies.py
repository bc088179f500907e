# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Steps for tests of a standby's copy."""

from typing import Any

from harness import OpenSM, wait_for


def wait_copy(standby: OpenSM) -> None:
    """Until it has a copy that was asked for after this call."""
    def copy() -> Any:
        return standby.ask("status")[0]["copy"]

    for _ in range(2):
        last = copy()["time"]
        wait_for(lambda: bool(copy()["time"] != last), lambda: str(copy()))


def lasting(item: dict[str, Any]) -> dict[str, Any]:
    """What of a row must outlast a failover."""
    keys = "state", "reason", "traps", "drained", "causes", "switched_off", "routed_around"
    notes = {key: item[key] and (item[key]["uid"], item[key]["text"])
             for key in ("disable_note", "drain_note", "mute_note")}
    return {key: item[key] for key in keys} | notes | {"muted": bool(item["muted_until"])}
