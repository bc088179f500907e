# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""`trapguard demo`, as a new user meets it."""

import contextlib
import os
import re
import signal
import subprocess

import pytest

from harness.paths import BUILDDIR, TRAPGUARD


@contextlib.contextmanager
def demo(command, scratch):
    """Runs the demo in a process group of its own, and checks that it leaves nothing behind."""
    scratch.mkdir()
    # A socket in the usual place would show up in the scratch folder.
    environment = {**os.environ, "TMPDIR": str(scratch), "TRAPGUARD_RUN_DIR": str(scratch / "run")}
    with subprocess.Popen([command, "demo"], env=environment,
                          cwd=scratch, stdout=subprocess.PIPE, text=True, start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        try:
            yield run
            with pytest.raises(ProcessLookupError):
                os.killpg(run.pid, 0)
            assert not list(scratch.iterdir())
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def check_session(session):
    shown = dict(re.findall(r"^\$ trapguard (\w+).*\n((?:(?!\$).*\n)*)", session, re.M))
    assert re.search(r"^disabled +leaf2/4 .* 2000 ", shown["ports"], re.M)
    assert re.search(r"^physical state .* Disabled$", shown["explain"], re.M)
    assert "Hint: perhaps the cable\n  symbol_error had reached 4211 at leaf2/4" in shown["explain"]
    assert "the link is enabled" in shown["release"]


def check_comparison(run):
    output, _ = run.communicate(timeout=600)
    assert run.returncode == 0, output
    output, _, session = output.partition("== What the operator does next")
    check_session(session)
    rows = {label: (stock, ours) for label, stock, ours
            in re.findall(r"^(\w.*?) {2,}(\w+) {2,}(\w+)$", output, re.M)}
    stock_log, our_log = map(int, rows.pop("Bytes added to opensm.log"))
    assert rows == {"Traps answered": ("2001", "2001"),
                    "Reports of the port that failed once": ("0", "1"),
                    "Reports of the babbling port": ("0", "10"),
                    "The babbling link": ("Disabled", "Disabled")}
    assert 0 < our_log < 10_000 < stock_log
    assert len(re.findall(r"^  \S+ +trap 1\d\d.*leaf2", output, re.M)) == 11


def test_from_the_build_tree(tmp_path):
    with demo(TRAPGUARD, tmp_path / "a b") as run:
        check_comparison(run)


def test_from_an_installed_copy(tmp_path):
    stage = tmp_path / "stage"
    environment = {key: value for key, value in os.environ.items() if not key.startswith("MAKE")}
    subprocess.run(["make", "-s", "-C", BUILDDIR, "install", f"DESTDIR={stage}"], env=environment,
                   check=True)
    [command] = stage.glob("**/bin/trapguard")
    with demo(command, tmp_path / "scratch") as run:
        check_comparison(run)


@pytest.mark.parametrize("kill, number", [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
                         ids=["ctrl-c", "sigterm"])
def test_interrupted(tmp_path, kill, number):
    with demo(TRAPGUARD, tmp_path / "scratch") as run:
        assert any(line.startswith("Reports arriving") for line in run.stdout)
        kill(run.pid, number)
        assert run.wait(timeout=120) == 128 + number
