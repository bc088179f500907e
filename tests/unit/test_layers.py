# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The design's rules for what may include what."""

import graphlib
import os
import re
from pathlib import Path

import pytest

TOP = Path(os.environ.get("TG_SRCDIR") or Path(__file__).parents[2])
# Each may use only those before it. The command does not use the plugin.
LAYERS = ["rmpp", "sim", "trap", "fabric", "mad", "route", "cable", "config", "plan", "record", "history",
          "service", "core", "standalone", "tools", "plugin"]
PURE = ["trap", "fabric", "mad", "route", "cable", "plan", "record"]


def sources(*folders):
    found = [path for folder in folders for path in (TOP / folder).rglob("*.[ch]")]
    assert found
    return found


def includes(path):
    return re.findall(r'^#include "(\w+/.+)"', path.read_text(), re.MULTILINE)


@pytest.mark.parametrize("layer", LAYERS)
def test_no_folder_includes_one_above_it(layer):
    allowed = set(LAYERS[:LAYERS.index(layer) + 1]) - ({"standalone", "tools"} if layer == "plugin" else set())
    assert [(path.name, name) for path in sources(layer) for name in includes(path)
            if name.split("/")[0] not in allowed] == []


def test_only_the_simulator_includes_the_simulator():
    assert [path.name for path in sources(*set(LAYERS) - {"sim"})
            if any(name.startswith("sim/") for name in includes(path))] == []


def test_no_files_include_each_other_in_a_circle():
    uses = {}
    for path in sources(*LAYERS):
        module = str(path.relative_to(TOP))[:-2]
        uses.setdefault(module, set()).update({name[:-2] for name in includes(path)} - {module})
    assert len(list(graphlib.TopologicalSorter(uses).static_order())) == len(uses)


def test_decisions_have_no_clock_threads_or_files():
    impure = re.compile(r"\b(pthread_\w+|clock_gettime|g_get_\w+_time|tg_now|time|f?open|sleep)\(")
    assert [path.name for path in sources(*PURE) if impure.search(path.read_text())] == []


def test_only_the_plugin_knows_opensms_structures():
    assert [path.name for path in sources(*set(LAYERS) - {"plugin"})
            if "osm_opensm" in path.read_text()] == []


def test_the_ledger_is_opaque_outside_its_folder():
    private = {"cable/tables.h", "cable/cable.h"}
    headers = {str(path.relative_to(TOP)): includes(path) for path in sources("cable")}
    while more := {name for name, used in headers.items() if private & set(used)} - private:
        private |= more
    assert [(path.name, name) for path in sources(*set(LAYERS) - {"cable"})
            for name in includes(path) if name in private] == []


def test_one_function_changes_the_administrative_state():
    assignment = re.compile(r"admin->state\s*=[^=]")
    assert [path.name for path in sources(*LAYERS)
            if assignment.search(path.read_text())] == ["tables.c"]
