# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Waiting for a condition, so that nothing depends on how fast the machine is."""

import os
import time
from typing import Callable, Optional, TypeVar, Union

T = TypeVar("T")

# Only a failing test waits this long.
TIMEOUT = float(os.environ.get("TG_TIMEOUT", "30"))


def wait_for(condition: Callable[[], Optional[T]], what: Union[str, Callable[[], str]],
             timeout: float = TIMEOUT) -> T:
    """Returns the condition's first true value, or raises TimeoutError naming `what`."""
    deadline = time.monotonic() + timeout
    pause = 0.001
    while True:
        late = time.monotonic() > deadline
        value = condition()
        if value:
            return value
        if late:
            raise TimeoutError(f"waited {timeout:g} s for {what() if callable(what) else what}")
        time.sleep(pause)
        pause = min(pause * 2, 0.05)
