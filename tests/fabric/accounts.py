# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The check that ends every test of survival."""

from typing import Any, Optional

from harness import Fabric, OpenSM, wait_for

FATES = ("reported", "held_back", "untracked", "unknown_lid", "foreign", "no_such_port")


def status(sm: OpenSM) -> dict[str, Any]:
    return sm.ask("status")[0]


def wait_received(sm: OpenSM, count: int) -> None:
    wait_for(lambda: bool(status(sm)["traps"]["received"] >= count),
             lambda: f"{count} traps, and got {status(sm)['traps']}")


def audit(fabric: Fabric, sm: OpenSM, sent: Optional[int] = None) -> dict[str, int]:
    """The SA answers and the ledger explains every trap. `sent` is for when all must arrive."""
    def snapshot() -> Optional[tuple[dict[str, int], int]]:
        before = status(sm)["traps"]
        in_rows = sum(sum(row["traps"].values()) for row in sm.ask("ports"))
        return (before, in_rows) if before == status(sm)["traps"] else None

    fabric.ping_sa()
    wait_received(sm, sent or 0)
    traps, in_rows = wait_for(snapshot, "the traps to end")
    assert sent in (None, traps["received"]), (sent, traps)
    assert traps["received"] == sum(traps[fate] for fate in FATES), traps
    assert traps["reported"] + traps["held_back"] == in_rows + traps["of_evicted_ports"], (
        in_rows, traps)
    return traps
