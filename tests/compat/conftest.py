# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Each test runs once for each release that has a folder here."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "fabric"))

from release import RELEASES, Release


@pytest.fixture(scope="module", params=RELEASES, ids=str)
def release(request: pytest.FixtureRequest) -> Release:
    assert isinstance(request.param, Release)
    return request.param


def pytest_assertrepr_compare(left: object) -> None:
    """Prints every difference, where pytest would show the first."""
    if isinstance(left, list):
        print(*left, sep="\n")
