# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Runs pytest with TAP on standard output, and pytest's own account on standard error."""

import os
import sys
from typing import TextIO

import pytest


class Tap:
    def __init__(self, out: TextIO) -> None:
        self.out = out
        self.count = 0
        self.phases: list[pytest.TestReport] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.phases.append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        """One line for all phases, so that an opensm that crashes at teardown fails its test."""
        phases, self.phases = self.phases, []
        self.count += 1
        verdict = "not ok" if any(phase.failed for phase in phases) else "ok"
        name = nodeid.partition("::")[2].replace("#", "")
        skip = "".join(f" # SKIP {phase.longrepr[2]}" for phase in phases
                       if phase.skipped and isinstance(phase.longrepr, tuple))
        print(f"{verdict} {self.count} - {name}{skip}", file=self.out, flush=True)


def main() -> int:
    with os.fdopen(os.dup(1), "w") as out:
        os.dup2(2, 1)
        tap = Tap(out)
        status = pytest.main(["-q", "-ra", "-p", "no:cacheprovider", *sys.argv[1:]], [tap])
        print(f"1..{tap.count}", file=out)
    return 0 if status == pytest.ExitCode.TESTS_FAILED else int(status)


if __name__ == "__main__":
    sys.exit(main())
