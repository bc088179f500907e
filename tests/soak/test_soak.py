# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A short run of `make soak`."""

import soak


def test_short_soak():
    soak.run(traps=soak.MIN_TRAPS, seed=1)
