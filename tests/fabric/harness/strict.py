# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""`ibsim-rmpp --strict`, and its console commands."""

import re
from dataclasses import dataclass
from typing import Optional, Union

from .mad import ACTIVE, ARMED, DISABLED, DOWN, INIT, LINK_UP, POLLING, PortInfo
from .paths import IBSIM_RMPP
from .port import Port
from .simulator import Simulator
from .topology import End

Where = Union[End, Port]

_STATES = {"Down": DOWN, "Init": INIT, "Armed": ARMED, "Active": ACTIVE}
_PHYSICAL_STATES = {"Polling": POLLING, "Disabled": DISABLED, "LinkUp": LINK_UP}


@dataclass(frozen=True)
class PortState:
    """The states have PortInfo's numbers, which `mad` names."""

    state: int
    physical_state: int
    training: bool
    restarts: int  # of its training, by a Set of Polling
    link_downed: int
    # On a switch, the rest is about port 0.
    lid: int
    sm_lid: int
    key_violations: int
    unrepressed: int  # traps of the node that are being resent

    @property
    def disabled(self) -> bool:
        return self.physical_state == DISABLED

    @property
    def active(self) -> bool:
        return self.state == ACTIVE


@dataclass(frozen=True)
class PortSet:
    """A PortInfo Set as it was sent."""

    data: bytes
    modifier: int
    result: str  # "accepted", "invalid" or "bad-key"

    @property
    def refused(self) -> bool:
        return self.result != "accepted"

    @property
    def info(self) -> PortInfo:
        return PortInfo.unpack(self.data)


class StrictSimulator(Simulator):
    """Nodes go by their IDs in the topology. A command that is refused raises ValueError."""

    def unplug(self, end: Where, quiet: bool = False) -> None:
        """With `quiet`, no trap 128 reaches the SM."""
        self._order(f"Unlink {_name(end)}{' quiet' * quiet}")
        if peer := self.topology.peers.pop(_end(end), None):
            del self.topology.peers[peer]

    def plug(self, end: Where, other_end: Where) -> None:
        """Returns while the link is still training."""
        self._order(f"Link {_name(end)} {_name(other_end)}")
        self.topology.peers.update({_end(end): _end(other_end), _end(other_end): _end(end)})

    def power_off(self, node: str) -> None:
        self._order(f'PowerOff "{node}"')

    def power_on(self, node: str) -> None:
        self._order(f'PowerOn "{node}"')

    def power_cycle(self, node: str) -> None:
        self._order(f'PowerCycle "{node}"')

    def delay(self, ms: int, node: Optional[str] = None) -> None:
        """It holds for the answers under way too: a long delay keeps them, and 0 lets them go."""
        self._order(f'Delay "{node}" {ms}' if node else f"Delay {ms}")

    def silence(self, node: str, on: bool = True) -> None:
        """The node acts on requests, and its answers are lost."""
        self._order(f'Silence "{node}" {"on" if on else "off"}')

    def narrow(self, end: Where, on: bool = True) -> None:
        self._order(f"Narrow {_name(end)} {'on' if on else 'off'}")

    def extend_counters(self, node: str) -> None:
        """It then announces 64-bit error counters, and those of RS-FEC."""
        self._order(f'ExtendedCounters "{node}" on')

    def set_fec_mode(self, end: Where, mode: int) -> None:
        self._order(f"FecMode {_name(end)} {mode}")

    def add_errors(self, end: Where, count: int, kind: str = "Symbol") -> None:
        """The other kind is "Fec"."""
        self._order(f"{kind}Errors {_name(end)} {count}")

    def set_figures(self, end: Where, **figures: object) -> None:
        """The node then has NVIDIA's registers. ibsim-rmpp(1) lists the words."""
        self._order(f'Registers "{_end(end)[0]}" on')
        if words := " ".join(f"{key}={value}" for key, value in figures.items()):
            self._order(f"Figures {_name(end)} {words}")

    def set_vs_key(self, node: str, key: int) -> None:
        self._order(f'VsKey "{node}" {key:#x}')

    def vendor_mads(self, node: str) -> tuple[int, int]:
        """How many have reached the node, and how many of those would change something."""
        found = re.search(r"requests=(\d+) writes=(\d+)", self._order(f'VendorMads "{node}"'))
        assert found
        return int(found[1]), int(found[2])

    def set_training_time(self, ms: int) -> None:
        """It holds for the links that are training too. The default is 100."""
        self._order(f"TrainingTime {ms}")

    def resend_traps(self, ms: int) -> None:
        """Each trap from now on comes again at this interval until it is repressed. 0 ends it."""
        self._order(f"ResendTraps {ms}")

    def zero_slid(self, on: bool = True) -> None:
        """Traps from the SM's own port come with SLID 0."""
        self._order(f"ZeroSlid {'on' if on else 'off'}")

    def port_state(self, end: Where) -> PortState:
        """What the port really has, whether an SM can reach it or not."""
        fields = self._records(f"PortState {_name(end)}")[0]
        return PortState(_STATES[fields.pop("state")], _PHYSICAL_STATES[fields.pop("physical")],
                         fields.pop("training") == "1",
                         **{key: int(value) for key, value in fields.items()})

    def port_sets(self, end: Where) -> list[PortSet]:
        """The latest 1,000 that reached the port, oldest first."""
        return [PortSet(bytes.fromhex(fields["data"]), int(fields["modifier"], 16),
                        fields["result"]) for fields in self._records(f"PortSets {_name(end)}")]

    def _command(self) -> list[str]:
        return [str(IBSIM_RMPP), "--strict"]

    def _order(self, command: str) -> str:
        reply = self.console(command).replace("sim> ", "")
        if "# error: " in reply:
            raise ValueError(f"{command}: {reply.partition('# error: ')[2].strip()}")
        return reply

    def _records(self, command: str) -> list[dict[str, str]]:
        """A line may begin with the end of a prompt, if that was being written at the start."""
        return [dict(word.split("=") for word in line.split())
                for line in re.findall(r"(?:state|result)=.*", self._order(command))]


def _end(end: Where) -> End:
    return (end.node.name, end.number) if isinstance(end, Port) else end


def _name(end: Where) -> str:
    node, number = _end(end)
    return f'"{node}"[{number}]'
