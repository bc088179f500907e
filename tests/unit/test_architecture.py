# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""docs/architecture.md against the code that it describes."""

import os
import re
from pathlib import Path

TOP = Path(os.environ.get("TG_SRCDIR") or Path(__file__).parents[2])
PAGE = (TOP / "docs/architecture.md").read_text()


def arrows_of_diagram():
    boxes = {name: states.split() for name, states in re.findall(r"state (\w+) \{(.*?)\}", PAGE, re.S)}
    return {(state, given, to) for box, to, given in re.findall(r"(\w+) --> (\w+): (\w+)", PAGE)
            for state in boxes.get(box, [box])}


def rows_of_table():
    code = (TOP / "cable/states.c").read_text()
    boxes = dict(re.findall(r"#define ([A-Z_]+) \((IN\(.*)\)", code))
    rows = re.findall(r"\{ ([^{},]+), TG_ON_(\w+),\s+TG_ADMIN_(\w+) \}", code)
    return {(state.lower(), given.lower(), to.lower()) for sources, given, to in rows
            for source in sources.split(" | ") if source != "ANY"
            for state in re.findall(r"IN\((\w+)\)", boxes.get(source, source))}


def test_the_diagram_has_the_transitions_of_the_table():
    assert len(rows_of_table()) > 40
    assert arrows_of_diagram() == rows_of_table()


def test_every_file_that_the_page_names_exists():
    paths = {str(path) for folder in TOP.iterdir() if not folder.name.startswith(("build", "."))
             for path in folder.rglob("*.[ch]")}
    assert [name for name in re.findall(r"`([\w/-]+\.[ch])`", PAGE)
            if "NAME" not in name and not any(path.endswith("/" + name) for path in paths)] == []
