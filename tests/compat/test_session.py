# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Today's command and plugin give what each release gave in the same session."""

import json
from dataclasses import dataclass

import pytest

import inband
import outputs
import play
from compare import Leeway, differences
from harness import wait_for
from harness.paths import TRAPGUARD
from scene import BY_OPERATOR, BY_POLICY, BY_POLICY_PEER, Scene
from session import LAST_STEPS, STEPS

# A start counts the routes again, and gives a noisy link its full time to recover.
SAME_TIMES = Leeway(slack=1, any_time=(".left.time", ".conditions.traps.last"))
REFUSED = "ERR (3111|0F10)"


@dataclass
class Played:
    scene: Scene
    runs: dict
    files: dict


@pytest.fixture(scope="module")
def played():
    with Scene() as scene:
        scene.start_sm()
        runs = play.with_command(scene, TRAPGUARD, STEPS)
        files = outputs.observe(scene)
        yield Played(scene, runs | play.with_command(scene, TRAPGUARD, LAST_STEPS), files)


def pair(release, played, name, parse):
    return parse(release.text(name, played.scene.fabric.folder)), parse(played.files[name])


def test_json_nagios_line_and_exit_status(release, played):
    assert play.session_differences(release.runs(played.scene.fabric.folder), played.runs) == []


def test_json_of_listen_send_and_doctor(release, played):
    old, new = pair(release, played, "commands.json", json.loads)
    # Since 1.1.0 the counters are watched without perfmgr.
    for finding in old["doctor"]["findings"]:
        if finding["check"] == "perfmgr":
            finding.update(result="ok", advice=None)
    assert list(differences(old, new)) == []


def test_journal(release, played):
    assert list(differences(*pair(release, played, "journal",
                                  lambda text: list(map(json.loads, text.splitlines()))))) == []


def test_metrics(release, played):
    assert list(differences(*pair(release, played, "metrics.prom", outputs.parse_metrics))) == []


def test_in_band_table_reads_as_documented(release, played):
    tables = release.table(), bytes.fromhex(played.files["inband.hex"])
    assert list(differences(*map(inband.decode, tables))) == []


def is_off(scene, port):
    try:
        return scene.fabric.port_info(scene.port(port)).disabled
    except ConnectionError:
        return None  # the route to the switch is being changed


@pytest.fixture
def scene_with_links_off(played):
    """The session has left them so, but a test enables them, and runs for each release."""
    scene = played.scene
    for port in (BY_POLICY, BY_OPERATOR):
        scene.sm.ask("disable", port=port)
        scene.wait_row(port, state="disabled")
    return scene


def test_state_file_is_loaded_whole_and_stays_whole(release, scene_with_links_off):
    scene, old, state = scene_with_links_off, release.json("restored.json"), release.text("state")
    assert list(differences(old, outputs.rows_after_restart(scene, state), SAME_TIMES)) == []
    assert scene.sm.ask("status")[0]["disables_left"] == 9

    scene.sm.ask("disable", port="leaf2/4")
    scene.wait_row("leaf2/4", state="disabled")
    scene.sm.close()
    assert scene.state_file.read_text() != state
    rows = outputs.rows_after_restart(scene, scene.state_file.read_text())
    rows.remove(next(row for row in rows if (row["name"], row["port"]) == ("leaf2", 4)))
    scene.sm.cli("release", "leaf2/4")  # or the next release's run would find it disabled
    assert list(differences(old, rows, SAME_TIMES)) == []


def test_links_of_the_state_file_can_be_released(release, scene_with_links_off):
    """No row of 1.0.0 says which end is switched off, but a release has to know."""
    scene = scene_with_links_off
    outputs.rows_after_restart(scene, release.text("state"))
    for port, off_at in ((BY_POLICY, BY_POLICY_PEER), (BY_OPERATOR, BY_OPERATOR)):
        assert is_off(scene, off_at)
        scene.sm.ask("release", port=port)
        wait_for(lambda: is_off(scene, off_at) is False or scene.sm.log.lines(REFUSED), "the Set")
        assert not scene.sm.log.lines(REFUSED)


def test_history_is_read_whole_and_appended_to(release, played):
    if not (release.folder / "history").exists():
        pytest.skip("that release kept no history")
    scene, text = played.scene, (release.folder / "history").read_text()
    old = json.loads((release.folder / "history.json").read_text())
    scene.sm.close()
    scene.history.write_text(text)
    new = outputs.read_history(scene.history)
    assert list(differences(old, new, Leeway(frozenset({"out_of_service"}), slack=0))) == []
    assert [each["detail"] for each in new["events"]] == [each["detail"] for each in old["events"]]

    scene.start_sm()
    scene.sm.cli("report")
    assert scene.history.read_text().startswith(text)
    new = outputs.read_history(scene.history)
    assert not new["stderr"] and new["events"][len(old["events"])]["event"] == "started"
