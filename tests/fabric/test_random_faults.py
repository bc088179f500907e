# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""After any burst of faults and orders, the switches are no worse off than under stock OpenSM."""

import os

import pytest

from detours import roots
from faults import Faults, with_spares
from harness import fat_tree
from harness.errors import SET_REFUSED
from harness.topology import three_levels
from links import EARLY_TRAP, sweep
from stock import ROOT_AWAY, Comparison

FIRST_SEED, SEEDS = (int(os.environ.get(name, usual)) for name, usual in [("TG_FIRST_SEED", 0), ("TG_SEEDS", 3)])
BURSTS = 4
# Each with the names of its roots. The numbers of both lists share no factor.
TREES = [(lambda: fat_tree(leaves=4, spines=8, hosts=4, links=1), "spine"), (three_levels, "core"),
         (lambda: fat_tree(leaves=4, spines=2, hosts=6, links=3), "spine")]
ROUTINGS = [{}, {"routing_engine": "updn"}, {"routing_engine": "ftree"}, {"use_ucast_cache": True}]

# What stock OpenSM logs too when the fabric changes in mid-sweep.
CAME_UP_UNSEEN = "ERR 3315"
LOST_IN_MID_SWEEP = "ERR (3319|332[234]|3A04)"  # a description, or a LID


@pytest.mark.expect_errors(SET_REFUSED, EARLY_TRAP, ROOT_AWAY, CAME_UP_UNSEEN, LOST_IN_MID_SWEEP)
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + SEEDS))
def test_no_burst_leaves_the_fabric_worse_than_stock(make_fabric, seed):
    (tree, top), routing = TREES[seed % len(TREES)], ROUTINGS[seed % len(ROUTINGS)]
    fabric = make_fabric(with_spares(tree()))
    conf = routing | (roots(fabric, top) if "routing_engine" in routing else {})
    # Stock too needs its light sweeps, to find the changes whose traps were lost.
    sm = fabric.start_sm(conf=conf | {"sweep_interval": 1})
    fabric.sim.set_training_time(5)
    faults = Faults(fabric, sm, seed, lambda: comparison.wait_no_worse())
    comparison = Comparison(fabric, sm, conf, faults.joined, faults.last_peers)
    for _ in range(BURSTS):
        faults.burst()
        comparison.wait_no_worse()
    sweep(sm)
    comparison.wait_no_worse()
