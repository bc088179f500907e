# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What always holds, under every engine, with seeded sets of noisy and of disabled links.

`make check-engines` sets TG_SEEDS, and then runs every combination with that many seeds.
"""

import itertools
import os
import random

import pytest

import tables
from detours import calm, engine, join_all, make_noisy, roots, torus, wait_settled
from harness import fat_tree, wait_for
from harness.topology import grid, three_levels
from links import events, name, really_off, row, sweep

SHAPES = {"two": (lambda: fat_tree(leaves=4, spines=3, hosts=2, links=1), "spine"),
          "parallel": (lambda: fat_tree(leaves=3, spines=2, hosts=2, links=2), "spine"),
          "three": (three_levels, "core"),
          "mesh": (lambda: grid(3, wrap=False), "sw0-0"),
          "torus": (lambda: grid(5, wrap=True), "sw0-0")}
TREES = ["two", "parallel", "three"]
ENGINES = {"minhop": SHAPES, "sssp": SHAPES, "file": SHAPES, "dfsssp": SHAPES, "nue": SHAPES,
           "lash": SHAPES, "dor": SHAPES, "updn+roots": SHAPES, "updn": TREES, "dnup": TREES,
           "ftree": TREES, "ftree+roots": TREES, "torus-2QoS": ["torus"]}
EXTRAS = ["plain", "cache", "lmc", "no_fallback"]
MARKED, UNAVOIDABLE = ("dfsssp", "nue"), ("lash", "torus-2QoS")

SEEDS = int(os.environ.get("TG_SEEDS", 0))
# ftree refuses an LMC.
ALL = [(shape, kind, extra) for kind, shapes in ENGINES.items()
       for shape, extra in itertools.product(shapes, EXTRAS)
       if not (kind.startswith("ftree") and extra == "lmc")]
QUICK = [("three", "minhop", "plain"), ("parallel", "minhop", "lmc"), ("mesh", "dor", "cache"),
         ("two", "updn", "no_fallback"), ("torus", "updn+roots", "plain"),
         ("three", "updn+roots", "lmc"), ("two", "dnup", "cache"), ("two", "ftree", "plain"),
         ("three", "ftree+roots", "cache"), ("parallel", "ftree+roots", "no_fallback"),
         ("three", "sssp", "plain"), ("two", "file", "plain"), ("mesh", "dfsssp", "cache"),
         ("three", "nue", "plain"), ("mesh", "lash", "plain"),
         ("torus", "torus-2QoS", "no_fallback")]
CASES = [(*case, seed) for case in (ALL if SEEDS else QUICK) for seed in range(SEEDS or 1)]


def start(fabric, shape, kind, extra):
    used = kind.partition("+")[0]
    conf = {**tables.DUMPS, "routing_engine": used + ",no_fallback" * (extra == "no_fallback"),
            "use_ucast_cache": extra == "cache", "lmc": int(extra == "lmc")}
    if kind.endswith("+roots"):
        conf |= roots(fabric, SHAPES[shape][1])
    if used in MARKED + UNAVOIDABLE:
        conf |= torus(fabric, 5) if used == "torus-2QoS" else {"qos": True}
    if used != "file":
        return fabric.start_sm(conf=conf)
    sm = fabric.start_sm(conf=conf | {"routing_engine": "minhop"})
    saved = (sm.folder / "opensm-lfts.dump").rename(fabric.folder / "lfts")
    return fabric.restart_sm(sm, conf=conf | {"lfts_file": saved})


def check(fabric, sm, before, used, noisy=()):
    def agreeing():
        """One link's turn may move the routes of another, so the rows are read on both sides."""
        rows = [wait_settled(sm, end) for end in noisy]
        now = tables.read(fabric)
        counted = [(now.crossing(end), len(now.groups_on(end))) for end in noisy]
        told.append([(item["left"]["routes"], item["left"]["groups"]) for item in rows] + counted)
        return all(item["left"]["routes"] == routes and item["left"]["groups"] <= groups and
                   (groups == 0 or item["left"]["why"] or not routes)
                   for item, (routes, groups) in zip(rows, counted)) and (rows, now)

    told = []
    rows, now = wait_for(agreeing, lambda: f"the plugin's counts to be the switches': {told[-1]}")
    one_lane = used not in MARKED + UNAVOIDABLE
    tables.assert_no_worse(before, now, one_lane)
    assert engine(sm) == used and not events(sm, "engine")
    for item in rows:
        assert item["routed_around"] == (item["left"]["routes"] == 0)
        assert item["routed_around"] or item["left"]["why"]
    for offset in range(len(now.lids[tables.SM_HOST])):
        opinion = tables.ibdmchk(fabric, sm, now, offset)
        assert opinion.all_paths
        assert not one_lane or not opinion.credit_loop or before.has_credit_loop()
    for start_host, target, offset in random.Random(0).sample(sorted(now.routes()), 12):
        assert tables.sa_rate(fabric, now.lids[start_host][0], now.lids[target][offset])
    return now


@pytest.mark.parametrize("shape, kind, extra, seed", CASES)
def test_no_action_loses_a_route(make_fabric, shape, kind, extra, seed):
    rng, used = random.Random(f"{shape} {kind} {extra} {seed}"), kind.partition("+")[0]
    fabric = make_fabric(SHAPES[shape][0]())
    sm = start(fabric, shape, kind, extra)
    trunks = fabric.topology.trunks()
    join_all(fabric, *rng.sample(tables.read(fabric).hosts, 4))
    sweep(sm)
    before = tables.read(fabric)
    assert engine(sm) == used

    noisy = sorted({rng.choice(before.tree_links()), *rng.sample(trunks, rng.randint(1, 5))})
    make_noisy(fabric, sm, *noisy)
    check(fabric, sm, before, used, noisy)
    sweep(sm)
    check(fabric, sm, before, used, noisy)

    calm(sm, *noisy)
    if used not in MARKED:
        wait_for(lambda: tables.read(fabric).unicast == before.unicast, "the engine's own tables")

    make_noisy(fabric, sm, noisy[0])
    for end in rng.sample(trunks, 4):
        result = sm.cli("disable", name(end), check=False)
        assert (row(sm, end)["state"] == "disabled") == (result.returncode == 0), result.stderr
        if result.returncode == 0:
            sweep(sm)
            check(fabric, sm, before, used)
    print("disabled:", really_off(fabric), [item["detail"] for item in events(sm, "disable")])
