# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Today's command against a released plugin, which runs on until OpenSM is restarted."""

import json

import inband
import play
import sockets
from compare import Leeway, differences
from harness import Fabric
from harness.paths import TRAPGUARD
from scene import SA_KEY, VISITOR
from session import LAST_STEPS, STEPS


def test_recorded_replies(release):
    old = {name: run for name, run in release.runs().items() if run.exchanges}
    new, so_far = {}, []
    with Fabric(strict=True, rmpp=True) as fabric:
        fabric.start_sm(plugins=())  # explain reads the ports
        for step in (step for step in STEPS + LAST_STEPS if step.name in old):
            answer = sockets.replay(old[step.name].exchanges, so_far)
            new[step.name] = play.run_step(fabric, TRAPGUARD, step, answer)
            so_far += old[step.name].exchanges
    assert play.session_differences(old, new) == []


def test_recorded_in_band_table(release):
    with Fabric(strict=True, rmpp=True) as fabric:
        fabric.start_sm(plugins=()).close()  # the ports keep its LID
        inband.serve(fabric, "host0-0", SA_KEY, release.table())
        result = fabric.run(VISITOR, "trapguard", "ports", "--inband", "--sa-key", SA_KEY, "--json")
    expected = inband.decode(release.table())
    assert expected.pop("omitted") == 0  # and then it is not in the JSON
    for end in (end for row in expected["ports"] for end in (row, row["peer"]) if end):
        del end["lmc"]  # nor is this
    assert list(differences(expected, json.loads(result.stdout), Leeway(slack=0.001))) == []
