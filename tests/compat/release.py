# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The fixtures of a release, as if they had been recorded ten minutes ago on this machine."""

import json
import os
import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import transcript
from compare import TIME
from harness.paths import BUILDDIR

HERE = Path(__file__).parent
_RECENTLY = datetime.now(timezone.utc) - timedelta(minutes=10)


def portable(text: str, folder: Path) -> str:
    """Without what belongs to this machine or this run."""
    text = text.replace(str(folder), "/FABRIC").replace(str(BUILDDIR), "/BUILD")
    return text.replace(f"by uid {os.getuid()}", "by uid 0")


@dataclass(frozen=True)
class Release:
    folder: Path

    def __str__(self) -> str:
        return self.folder.name

    def text(self, name: str, fabric_folder: Path = Path("/FABRIC")) -> str:
        """Times move with the clock, or mutes would run out and the fixtures go stale."""
        text = (self.folder / name).read_text().replace("/FABRIC", str(fabric_folder))
        text = text.replace("by uid 0", f"by uid {os.getuid()}")
        recorded = datetime.fromisoformat((self.folder / "recorded").read_text().strip())
        return _moved(text, (_RECENTLY - recorded) // timedelta(seconds=1))

    def json(self, name: str, fabric_folder: Path = Path("/FABRIC")) -> Any:
        return json.loads(self.text(name, fabric_folder))

    def runs(self, fabric_folder: Path = Path("/FABRIC")) -> dict[str, transcript.Run]:
        return transcript.load(self.text("session.txt", fabric_folder))

    def table(self) -> bytes:
        return bytes.fromhex(self.text("inband.hex"))


def _moved(text: str, seconds: int) -> str:
    def time(match: re.Match[str]) -> str:
        later = datetime.fromisoformat(match[0][:-1]) + timedelta(seconds=seconds)
        return f"{later.isoformat(timespec='milliseconds')}Z"

    return re.sub(r'(?<=_ns":)[1-9]\d*', lambda match: str(int(match[0]) + seconds * 10**9),
                  TIME.sub(time, text))


RELEASES = [Release(path.parent) for path in sorted(HERE.glob("*/recorded"))]
