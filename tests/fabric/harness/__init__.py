# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Runs the real opensm on the real ibsim. Needs only the standard library.

    with Fabric() as fabric:
        sm = fabric.start_sm(options={"report_interval": "1s"})
        subscriber = fabric.subscriber("host1-0")
        fabric.trap(fabric.port("leaf1", 2))
        subscriber.wait_reports(1)
"""

from .client import Client
from .fabric import Fabric
from .mad import InformInfo, Mad, Node, Notice, PortInfo
from .opensm import OpenSM
from .port import Port
from .process import Log, Process
from .server import Server
from .simulator import Simulator
from .strict import PortSet, PortState, StrictSimulator
from .subscriber import Report, Subscriber
from .topology import Topology, fat_tree, from_cables, from_file
from .wait import wait_for
from .watch import Watch

__all__ = [
    "Client", "Fabric", "InformInfo", "Log", "Mad", "Node", "Notice", "OpenSM", "Port", "PortInfo",
    "PortSet", "PortState", "Process", "Report", "Server", "Simulator", "StrictSimulator",
    "Subscriber", "Topology", "Watch", "fat_tree", "from_cables", "from_file", "wait_for",
]
