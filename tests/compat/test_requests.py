# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The lines that each released command sent get the same replies from today's plugin."""

import play
from scene import Scene
from session import LAST_STEPS, STEPS


def test_replies(release):
    with Scene() as scene:
        scene.start_sm()
        old = release.runs(scene.fabric.folder)
        assert [f"{step.name}: {each}" for step in STEPS + LAST_STEPS if step.name in old
                for each in play.with_requests(scene, step, old[step.name])] == []
