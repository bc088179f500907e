# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A physical port, as traps name it."""

from dataclasses import dataclass

from .mad import Node, Notice


@dataclass(frozen=True)
class Port:
    node: Node
    number: int

    @property
    def lid(self) -> int:
        return self.node.lid

    def notice(self, number: int = 129) -> Notice:
        """The trap that this port's own node would raise about it."""
        return Notice(number, self.lid, self.lid, self.number, producer=self.node.type)

    def __str__(self) -> str:
        return f"{self.node.name}/{self.number}"
