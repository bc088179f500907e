# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Fixtures for the fabric tests."""

import contextlib
from typing import Any, Callable, Iterator

import pytest

from harness import Fabric, OpenSM


def pytest_configure(config: Any) -> None:
    config.addinivalue_line("markers", "expect_errors(*patterns): ERR lines that any SM may log")


@pytest.fixture
def make_fabric(request: Any) -> Iterator[Callable[..., Fabric]]:
    """Makes fabrics that end with the test. Each opensm must then be alive, and exit with 0."""
    with contextlib.ExitStack() as stack:
        def make(*args: Any, **kwargs: Any) -> Fabric:
            fabric = stack.enter_context(Fabric(*args, **kwargs))
            fabric.callback(show_logs, fabric)
            for marker in request.node.iter_markers("expect_errors"):
                fabric.expect_errors(*marker.args)
            return fabric

        yield make


@pytest.fixture
def fabric(make_fabric: Callable[..., Fabric]) -> Fabric:
    """The default fat tree, with no SM yet."""
    return make_fabric()


def show_logs(fabric: Fabric) -> None:
    """pytest shows this only for a test that failed."""
    for sm in fabric.sms:
        print(f"--- end of {sm.log.path}\n{sm.log.tail()}{sm.stderr.tail()}")


@pytest.fixture(params=["stock", "plugin"])
def either_sm(request: Any, fabric: Fabric) -> Callable[..., OpenSM]:
    """Starts the SM. A test that uses this runs twice, with stock OpenSM as the control."""
    def start(**conf: object) -> OpenSM:
        if request.param == "plugin":
            return fabric.start_sm(conf=conf)
        # Stock's count is exact only when one thread takes the traps.
        return fabric.start_sm(plugins=(), conf={"single_thread": True, **conf})

    return start
