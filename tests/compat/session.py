# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The commands that an operator gives, and what happens on the fabric between them."""

from dataclasses import dataclass
from typing import Callable, Optional

from compare import Leeway
from scene import (BY_OPERATOR, BY_POLICY_PEER, HELD, MUTED, MUTED_PEER, NOISY, QUIET, SA_KEY,
                   Scene)

# Since 1.0.0 the Nagios line counts a cable once, although both its ends have a row.
BY_CABLE = Leeway(also={r"data\.disabled\.value$": 2, r"data\.muted\.value$": 1})
# A link that has just been enabled may not be up yet, nor its peer known. Routes keep off it
# until then.
TRAINING = Leeway(any_type=frozenset({"peer"}), any_value=frozenset({"routed_around"}))
# How wide and fast a link is, and what its counters hold, is the simulator's affair.
READINGS = Leeway(any_value=frozenset({"link", "link_before", "counters", "capabilities"}))


@dataclass(frozen=True)
class Step:
    name: str
    line: str  # as for the shell
    before: Callable[[Scene], object] = lambda scene: None
    # For a follower: what causes the one event that it waits for.
    meanwhile: Optional[Callable[[Scene], object]] = None
    attached: bool = False  # to the fabric
    leeway: Leeway = Leeway()


def view(name: str, line: str, attached: bool = False) -> Step:
    """A command that shows the whole fabric."""
    return Step(name, line, Scene.keep_active, attached=attached, leeway=BY_CABLE)


def spoil_options(scene: Scene) -> None:
    scene.sm.set_options(**scene.options, report_rate="fast")


def change_options(scene: Scene) -> None:
    scene.sm.set_options(**scene.options, report_rate=2000, max_ports=4096)


STEPS = [
    Step("nagios-ok", "status --nagios", Scene.subscribe),
    Step("no-ports", "ports --json"),
    Step("nagios-warning", "status -n", Scene.add_warnings),
    # Since 1.0.0 one mute serves both ends. With two, every release ends up alike.
    Step("mute", f"mute -j -m 'cable on order' {MUTED} 1h"),
    Step("mute-peer", f"mute {MUTED_PEER} 1h"),
    Step("mute-off", f"mute --json {NOISY} off"),
    Step("disable-text", f"disable {QUIET}", lambda scene: scene.trap(QUIET)),
    Step("release", f"release --json --note repaired {QUIET}",
         lambda scene: scene.wait_row(QUIET, state="disabled"), leeway=TRAINING),
    Step("disable", f"disable --json --note 'ticket 42' {BY_OPERATOR}",
         lambda scene: scene.wait_released(QUIET)),
    Step("disable-again", f"disable -j {BY_OPERATOR}",
         lambda scene: scene.wait_row(BY_OPERATOR, state="disabled")),
    Step("refused-ambiguous", "disable leaf0"),
    Step("refused-unknown", "release nowhere/1"),
    Step("refused-by-guard", f"disable {HELD}", Scene.add_failures),
    Step("reload-refused", "reload", spoil_options),
    Step("reload", "reload --json", change_options),
    Step("follow", "events --follow --json --port leaf0/0",
         meanwhile=lambda scene: scene.sm.reply("disable", port="leaf0/0")),
    Step("explain", f"explain --json --interval 10ms {NOISY}", Scene.add_stray_traps,
         attached=True, leeway=READINGS),
    Step("explain-text", f"explain -i 10ms {NOISY}", attached=True),
    view("status", "status --json"),
    view("nagios-critical", "status --nagios"),
    view("ports", "ports --json"),
    view("top", "top --json --count 1"),
    view("inband", f"ports --inband --sa-key {SA_KEY} --json", attached=True),
    Step("inband-wrong-key", "ports --inband --sa-key 1", attached=True),
    Step("ports-chosen", "ports -j --state held,muted"),
    Step("ports-worst", "ports -j -n 3"),
    Step("subscribers", "subscribers --json"),
    Step("events", "events --json"),
    Step("events-chosen", f"events -j -p {BY_POLICY_PEER} -e disabled,noisy --since @1"),
    Step("exec", "events --event held --exec 'cat >>\"$EXEC_OUTPUT\"'"),
    Step("status-text", "status"),
    Step("ports-text", "ports --guids"),
    Step("subscribers-text", "subscribers"),
]

# From here on the counts of Reports depend on time.
_COUNTS = Leeway(any_value=frozenset({"sent", "answered", "failed", "in_flight", "waiting"}))
LAST_STEPS = [
    Step("silent-subscriber", "subscribers -j", Scene.add_silent_subscriber, leeway=_COUNTS),
]
