# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Usage: record.py FOLDER COMMIT

Records the fixtures of the build in $TG_BUILDDIR, which was made from COMMIT, in a new FOLDER.
"""

import json
import sys
import tempfile
from datetime import datetime, timezone
from pathlib import Path

import interface
import outputs
import play
import transcript
from harness.paths import TRAPGUARD
from release import portable
from scene import Scene
from session import LAST_STEPS, STEPS


def as_json(value: object) -> str:
    return json.dumps(value, indent=1) + "\n"


def without_fabric(folder: Path) -> dict[str, str]:
    defaults = interface.check_config(folder, "")
    return {name: as_json(value) for name, value in {
        "check-config.json": {words: interface.check_config(folder, words)
                              for words in ("", "trapguard.nonsense=1")},
        "options.json": {key: {text: interface.option_outcome(folder, key, text)
                               for text in interface.VALUES[key].split()}
                         for key in defaults["options"]},
        "flags.json": interface.flags(folder),
        "exit-status.json": {line: interface.exit_status(folder, line)
                             for line in interface.FAILURES},
        "event-names.json": interface.event_names(folder),
        "symbols.json": {library: interface.exports(library) for library in interface.LIBRARIES},
    }.items()}


def on_fabric(scene: Scene) -> dict[str, str]:
    scene.start_sm()
    runs = play.with_command(scene, TRAPGUARD, STEPS)
    files = outputs.observe(scene)
    files["session.txt"] = transcript.dump(runs | play.with_command(scene, TRAPGUARD, LAST_STEPS))
    scene.sm.close()
    files["state"] = scene.state_file.read_text()
    files["history"] = portable(scene.history.read_text(), scene.fabric.folder)
    scene.history.write_text(files["history"])
    files["history.json"] = as_json(outputs.read_history(scene.history))
    files["restored.json"] = as_json(outputs.rows_after_restart(scene, files["state"]))
    return {name: portable(text, scene.fabric.folder) for name, text in files.items()}


def main(folder: Path, commit: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, Scene() as scene:
        files = without_fabric(Path(scratch)) | on_fabric(scene)
    files |= {"commit": f"{commit}\n", "recorded": f"{datetime.now(timezone.utc).isoformat()}\n"}
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2])
