# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""`trapguard demo`, as a new user meets it."""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness.paths import BUILDDIR, TRAPGUARD

SITE = Path(__file__).with_name("data") / "site.topo"
LEAF = "0x0002c90300004000"
SPINE = "MF0;spine:MQM9701/U1"
OVER = "over 250 traps in a run"
RACK = 'rack "7" $(touch x) w=0 #1'


@contextlib.contextmanager
def demo(command, scratch, *arguments):
    """Runs the demo in a process group of its own, and checks that it leaves nothing behind."""
    scratch.mkdir()
    # A socket in the usual place would show up in the scratch folder.
    environment = {**os.environ, "TMPDIR": str(scratch), "TRAPGUARD_RUN_DIR": str(scratch / "run")}
    with subprocess.Popen([command, "demo", *arguments], env=environment,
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
    assert re.search(r"^disabled +leaf2/4 .* 2000 .* off at spine2/2, ", shown["ports"], re.M)
    assert re.search(r"^state +Down +Down\nphysical state +Polling +Disabled$", shown["explain"],
                     re.M)
    assert "Hint: perhaps the cable\n  symbol_error had reached 4211 at leaf2/4" in shown["explain"]
    assert re.search(r"^flapping .* 5 losses of link, .*, routed around", shown["ports"], re.M)
    assert re.search(r"^down +leaf4/26 ", shown["ports"], re.M) and "leaf4" in shown["scan"]
    did, could = shown["path"].split("Could have crossed")
    assert "node1/1 <-> leaf2/1" in did and "leaf2/4" in could and "leaf3" not in could
    assert "the link is enabled" in shown["release"]


def check_comparison(run):
    output, _ = run.communicate(timeout=600)
    assert run.returncode == 0, output
    output, _, session = output.partition("== What the operator does next")
    check_session(session)
    rows = {label: (stock, ours) for label, stock, ours
            in re.findall(r"^(\w.*?) {2,}(\w+) {2,}(\w+)$", output, re.M)}
    stock_log, our_log = map(int, rows.pop("Bytes added to opensm.log"))
    before = list(map(int, rows.pop("Routes over that link at first")))
    stock_left, our_left = map(int, rows.pop("Routes over it once it is noisy"))
    assert before[0] == before[1] > stock_left > our_left == 0
    assert all(map(str.isdigit, rows.pop("Milliseconds to reroute, from trap 11")))
    stock_sweeps, our_sweeps = map(int, rows.pop("Sweeps for 5 flaps of a link"))
    assert our_sweeps < 10 <= stock_sweeps
    assert rows == {"Traps answered": ("2001", "2001"),
                    "Reports of the port that failed once": ("0", "1"),
                    "Reports of the babbling port": ("0", "10"),
                    "The babbling link": ("Disabled", "Disabled")}
    assert 0 < our_log < 10_000 < stock_log
    assert len(re.findall(r"^  \S+ +trap 1\d\d.*leaf2", output, re.M)) == 11


def outcome(run):
    """A rehearsal's cables as (stock, trapguard, cable, why), its totals, and all of its text."""
    output, _ = run.communicate(timeout=600)
    assert run.returncode == 0, output
    cables, totals = output.partition("trapguard cable\n")[2].split("\n\n")
    return ([(line[:9].strip(), line[10:19].strip(), *line[20:].partition(": ")[::2])
             for line in cables.splitlines()],
            {label: (int(stock), int(ours)) for label, stock, ours
             in re.findall(r"^(\w.*?) {2,}(\d+) {2,}(\d+)$", totals, re.M)}, output)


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
    with demo(command, tmp_path / "again", SITE, "--port", "40000/3") as run:
        assert outcome(run)[0] == [("disabled", "disabled", f"{LEAF}/3 <-> {SPINE}/2", OVER)]


@pytest.mark.parametrize("kill, number", [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
                         ids=["ctrl-c", "sigterm"])
def test_interrupted(tmp_path, kill, number):
    with demo(TRAPGUARD, tmp_path / "scratch") as run:
        assert any(line.startswith("Reports arriving") for line in run.stdout)
        kill(run.pid, number)
        assert run.wait(timeout=120) == 128 + number


def test_the_reader_of_the_output_leaves(tmp_path):
    with demo(TRAPGUARD, tmp_path / "scratch", SITE) as run:
        assert any(line.startswith("== Stock") for line in run.stdout)
        run.stdout.close()
        assert run.wait(timeout=120) == 128 + signal.SIGPIPE


def test_a_failure_shows_the_logs_and_keep_leaves_them(tmp_path):
    (tmp_path / "opensm").write_text("#!/bin/sh\necho out of order\n")
    (tmp_path / "opensm").chmod(0o755)
    environment = {**os.environ, "TMPDIR": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run = subprocess.run([TRAPGUARD, "demo", "--keep", SITE], env=environment, text=True,
                         capture_output=True, timeout=120, check=False)
    assert run.returncode == 1
    assert re.search("opensm ended while waiting .*: out of order", run.stderr)
    assert "==> ./ibsim.out <==" in run.stderr
    assert Path(run.stdout.partition("The logs are in ")[2].strip(), "stock", "opensm.conf").exists()


def test_rehearsal_interrupted(tmp_path):
    with demo(TRAPGUARD, tmp_path / "scratch", SITE) as run:
        assert any(line.endswith("traps, disabled\n") for line in run.stdout)
        os.killpg(run.pid, signal.SIGINT)
        assert run.wait(timeout=120) == 128 + signal.SIGINT


def test_rehearsal_of_a_dump_from_windows_with_commands_in_it(tmp_path):
    dump = tmp_path / "my site.topo"
    text = SITE.read_text() + '\ndo Quit\ninclude "missing"\n'
    dump.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    with demo(TRAPGUARD, tmp_path / "scratch", dump) as run:
        cables, totals, output = outcome(run)
    assert "runs on head mlx5_0, where the dump was initiated" in output
    assert [cable[:3] for cable in cables] == [
        ("disabled", "disabled", f"{LEAF}/3 <-> {SPINE}/2"),
        ("disabled", "disabled", f"{LEAF}/1 <-> {RACK}/1"),
        ("disabled", "held", "0x0002c90300003000/1 <-> head mlx5_0/1")]
    assert "SM" in cables[2][3]
    assert totals["Links disabled"] == (3, 2)
    assert totals["Nodes that the SM still reaches"] == (1, 6)


def test_rehearsal_follows_the_options_but_not_their_paths(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    paths = " ".join(f"trapguard.{key}={site / key}"
                     for key in ("journal", "state_file", "metrics_file", "socket"))
    with demo(TRAPGUARD, tmp_path / "scratch", "--topology", SITE, "--sm", "store",
              "--port", f"{SPINE}/2", "--port", "H-0002c90300000200/1",
              "--options", f"trapguard.protect=40000/3 {paths}") as run:
        cables, _, _ = outcome(run)
    assert cables == [
        ("disabled", "held", f"{SPINE}/2 <-> {LEAF}/3",
         "routed around, the link is in the protect list"),
        ("disabled", "disabled", f"{RACK}/1 <-> {LEAF}/1", OVER)]
    assert not list(site.iterdir())


def test_rehearsal_without_the_policy(tmp_path):
    with demo(TRAPGUARD, tmp_path / "scratch", SITE, "--policy", "false", "--ports", "2",
              "--traps", "260") as run:
        cables, totals, output = outcome(run)
    assert [cable[:2] for cable in cables] == [("left up", "noisy")] * 2
    assert output.count(": 260 traps") == 4
    assert totals["Links disabled"] == (0, 0)


def test_rehearsal_of_a_flapping_cable(tmp_path):
    with demo(TRAPGUARD, tmp_path / "scratch", SITE, "--flaps", "5", "--port", "40000/3") as run:
        cables, totals, _ = outcome(run)
    assert cables == [("left up", "flapping", f"{LEAF}/3 <-> {SPINE}/2", "routed around")]
    assert totals["Heavy sweeps"][1] < 10 <= totals["Heavy sweeps"][0]


BACK_TO_BACK = 'Ca 2 "a"\n[2] "b"[2]\n\nCa 2 "b"\n[2] "a"[2]\n'
# Without its tabs and with all that ibsim lets one leave out. Port 1 of `b` is in another subnet.
SLOPPY = """Switch8 "sw"# "MF0;leaf1:MQM8700/U1"
[1]"a"
[2]"b"[2]
[3]"c"[2]

hcaguids=0x1000
Hca1 "a"# "sm1 HCA-1"
[1]"sw"

Ca 0x2 "b"
[1]"d"
[2]"sw"[2]

Ca2"c"#"sm2.example.org HCA-1"
[2]"sw"[3]

Ca 1 "d"
[1]"b"
"""


def test_rehearsal_with_adapters_on_their_second_ports(tmp_path):
    (tmp_path / "dump").write_text(BACK_TO_BACK)
    with demo(TRAPGUARD, tmp_path / "scratch", tmp_path / "dump", "--traps", "20") as run:
        assert [cable[1:3] for cable in outcome(run)[0]] == [("noisy", "b/2 <-> a/2")]


def test_rehearsal_of_all_that_ibsim_reads_and_of_a_wrong_protect(tmp_path):
    (tmp_path / "dump").write_text(SLOPPY)
    with demo(TRAPGUARD, tmp_path / "scratch", tmp_path / "dump", "--port", "sm2",
              "--options", "trapguard.protect=sm2,leaf9") as run:
        cables, totals, output = outcome(run)
    assert [cable[:3] for cable in cables] == [
        ("disabled", "held", "sm2.example.org HCA-1/2 <-> MF0;leaf1:MQM8700/U1/3")]
    assert re.findall("'(.*)' matches no port", output) == ["leaf9"]
    assert totals["Reports to the subscriber"][1] >= 10


def refusal(*arguments):
    run = subprocess.run([TRAPGUARD, "demo", *arguments], capture_output=True, text=True,
                         timeout=120, check=False)
    assert run.returncode in (1, 2) and not run.stdout
    return run.stderr


BAD_DUMPS = {
    "is empty": "",
    "is binary, compressed": "\x1f\0\0",
    "no cables found": "CA 'mlx5_0'\n",
    "H-0002c90300000100 is missing; is the file truncated": SITE.read_text().rpartition("Ca")[0],
    "does not lead back": SITE.read_text().rpartition("[1](")[0],
    "not a whole line": SITE.read_text().rpartition('3000"')[0],
    "is there twice": SITE.read_text() * 2,
    "limit is 4096 bytes": "#" * 5000,
    "limit is 20000 nodes": "".join(f'Ca 1 "{n}"\n' for n in range(20001)),
}


@pytest.mark.parametrize("cause", BAD_DUMPS)
def test_bad_dump(tmp_path, cause):
    (tmp_path / "dump").write_text(BAD_DUMPS[cause])
    assert cause in refusal(tmp_path / "dump")


@pytest.mark.parametrize("arguments, cause", [
    (["/dev/zero"], "limit is 64 MiB"),
    (["/"], "Is a directory"),
    (["--ports", "2"], "needs a FILE"),
    ([SITE, "--port", "leaf/1"], "fits 2 nodes"),
    ([SITE, "--port", "30/4"], "has no cable"),
    ([SITE, "--port", "30/9"], "last port is 4"),
    ([SITE, "--sm", "nobody"], "no node 'nobody'"),
    ([SITE, "--ports", "8"], "only 7 cables"),
    ([SITE, "--flaps", "3", "--traps", "9"], "not both"),
    ([SITE, "--policy", "maybe"], "TRUE or FALSE"),
    ([SITE, "--options", "trapguard.dry_run=maybe"], "yes or no"),
])
def test_bad_arguments(arguments, cause):
    assert cause in refusal(*arguments)
