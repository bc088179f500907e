# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Fixtures for the tests on a real kernel. One guest serves them all."""

import sys
from pathlib import Path
from typing import Iterator

import pytest

sys.path.append(str(Path(__file__).parents[1] / "fabric"))

from guest import Guest  # noqa: E402
from kernel_fabric import KernelFabric  # noqa: E402


@pytest.fixture(scope="session")
def guest() -> Iterator[Guest]:
    with Guest() as booted:
        yield booted


@pytest.fixture
def fabric(guest: Guest) -> Iterator[KernelFabric]:
    """The default fat tree, with no SM yet."""
    with KernelFabric(guest) as made:
        yield made
        for sm in made.sms:  # pytest shows this only for a test that failed
            print(f"--- end of {sm.log.path}\n{sm.log.tail()}{sm.stderr.tail()}")
