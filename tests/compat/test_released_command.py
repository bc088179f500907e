# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Each released command against today's plugin. `make check-released` builds them first."""

import play
from harness.paths import BUILDDIR
from scene import Scene
from session import LAST_STEPS, STEPS


def test_session(release):
    command = BUILDDIR / "released" / str(release) / "tools" / "trapguard"
    with Scene() as scene:
        scene.start_sm()
        old = release.runs(scene.fabric.folder)
        steps = [step for step in STEPS + LAST_STEPS if step.name in old]
        assert play.session_differences(old, play.with_command(scene, command, steps)) == []
