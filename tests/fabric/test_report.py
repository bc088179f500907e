# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard report, on files that are written here from the format in docs/history.md."""

import csv
import io
import json
import os
import re
import subprocess
import time
from html.parser import HTMLParser

import pytest

from harness.paths import program

DAY = 86_400_000
HOSTILE = ["<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "=cmd|' /C calc'!A0",
           "+1", " -1", "@SUM(A1)", "\uff1d1+1", 'a;=1;"=2', "</title></style>&amp;", "a,b"]


def ago(days):
    return int(time.time() * 1000 - days * DAY)


def end(guid, port, name=None):
    """Switches have GUIDs below 100."""
    return [f"{guid:x}", port, f"{guid:x}", guid, 0, 1 + (guid < 100), 0, name or f"node{guid}"]


def counts(days, cable, *totals):
    return ["counts", ago(days), *cable, *totals, *[0] * (11 - len(totals))]


def event(days, cable, kind, duty=0):
    return ["event", ago(days), *cable, duty, 1, kind, 0, 0, 0, 0, 0, 0, "some words"]


def write(path, *lines, newline="\n"):
    path.write_text("".join(line + newline for line in [
        "trapguard-history 1", *("\t".join(map(str, line)) for line in lines)]), "utf-8")
    return path


def run(*argv, status=0, **env):
    result = subprocess.run([program("trapguard"), "report", *map(str, argv)], check=False,
                            capture_output=True, encoding="utf-8", timeout=60,
                            env={**os.environ, "TRAPGUARD_SOCKET": "/nonexistent/socket", **env})
    assert result.returncode == status, result.stderr
    return result


def cables(*argv):
    return json.loads(run("--json", *argv).stdout)["cables"]


TRUNK, HOST, OLD = end(1, 5) + end(2, 1), end(1, 1) + end(100, 1), end(3, 1) + end(101, 1)
LINES = [counts(50, OLD, 9000), counts(20, HOST, 0, 0, 0, 4, 0, 0, 3, 1, 60, 2, 10),
         event(10, TRUNK, "noisy"), counts(10, TRUNK, 251, 0, 0, 0, 9),
         event(10, TRUNK, "disabled", 2), event(8, TRUNK, "enabled"), event(1, TRUNK, "flapping")]


@pytest.fixture
def history(tmp_path):
    return write(tmp_path / "trapguard-0x1.history", *LINES)


@pytest.fixture
def hostile(tmp_path):
    return write(tmp_path / "hostile", *(counts(1, end(i + 1, 1, name) + end(i + 100, 1, name),
                                                100 - i) for i, name in enumerate(HOSTILE)))


def test_the_last_30_days_unless_asked_for_more(history):
    trunk, host = cables("--history", history)
    assert trunk["traps"] == {"129": 251, "130": 9, "131": 0}
    assert trunk["out_of_service"] == pytest.approx(2 * 86400, abs=1)
    assert (trunk["causes"], trunk["relapsed"]) == (["traps", "flapping"], True)
    assert (host["name"], host["flaps"]) == ("node100", 2)
    assert host["errors"] == {"symbol": 60, "recovery": 2, "receive": 10, "uncorrectable": 0}
    assert [one["name"] for one in cables("--history", history, "--since=60d")] == [
        "node1", "node3", "node100"]
    assert cables("--history", history, "--since=60d", "-n", 1) == [trunk]


def test_as_text_from_the_cache_folder_while_opensm_is_down(history):
    result = run(OSM_CACHE_DIR=str(history.parent))
    assert str(history) in result.stderr
    assert re.search(r"^node1/5 <-> node2/1 +251 +9 +0 +0 +0 +(2d00h|1d23h) +bad for traps, "
                     r"flapping; put back once; relapsed once$", result.stdout, re.MULTILINE)
    assert "no cable had" in run("--history", history, "--since=1h").stdout


def test_the_files_of_two_sms_count_an_outage_once(history):
    write(history.with_name("standby.history"), event(9.99, TRUNK, "copied", 2),
          counts(9, TRUNK, 5), event(7.99, TRUNK, "copied"), newline="\r\n")
    trunk = cables("--history", history.parent, "--history", history)[0]
    assert (trunk["traps"]["129"], trunk["disables"], trunk["repairs"]) == (256, 1, 1)
    assert trunk["out_of_service"] == pytest.approx(2 * 86400, abs=1)


def test_it_says_when_a_sum_reaches_back_further(tmp_path):
    line = ["sum", ago(29), *TRUNK, 0, 0, 77, *[0] * 10, ago(31), 0, 0, 0, 0, 0]
    path = write(tmp_path / "sums", line)
    assert "reach back" in " ".join(run("--history", path).stdout.split())
    assert json.loads(run("--history", path, "--json", "--since=40d").stdout)[
        "reaches_back"] is None


def test_the_name_map_applies(history, tmp_path):
    (tmp_path / "map").write_text('0x0000000000000001 "rack 1"\n')
    assert cables("--history", history, "--node-name-map", tmp_path / "map")[0]["name"] == "rack 1"


def test_damage_is_told_of_and_loses_nothing_else(history):
    before = cables("--history", history)
    history.write_bytes(history.read_bytes() + b"\xff\0junk\ncounts\t1")
    result = run("--history", history, "--json")
    assert json.loads(result.stdout)["cables"] == before
    assert "damaged lines were skipped: 1" in result.stderr


@pytest.mark.parametrize("text, why", [
    (None, "No such file"), ("trapguard-history 2\n", "a later trapguard"),
    ("{}\n", "not a history")])
def test_a_file_that_cannot_be_read(tmp_path, text, why):
    if text:
        (tmp_path / "file").write_text(text)
    result = run("--history", tmp_path / "file", "--html", status=1)
    assert why in result.stderr and not result.stdout


def test_mistakes(tmp_path):
    assert "only one" in run("--csv", "--html", status=2).stderr
    assert "--since" in run("--since", "soon", status=2).stderr
    assert "no history file" in run("--history", tmp_path, status=1).stderr
    os.mkfifo(tmp_path / "pipe")
    assert "not a regular file" in run("--history", tmp_path / "pipe", status=1).stderr


def test_csv(history):
    trunk, host = csv.DictReader(io.StringIO(run("--history", history, "--csv").stdout))
    assert {"rank": "1", "name": "node1", "port": "5", "peer_guid": "0x0000000000000002",
            "traps_130": "9", "relapses": "1", "causes": "traps flapping",
            "state": "in use"}.items() <= trunk.items()
    assert (host["flaps"], host["symbol_errors"], host["receive_errors"]) == ("2", "60", "10")


@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula(hostile, delimiter):
    text = run("--history", hostile, "--csv").stdout
    assert not [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row
                if re.match('[ "]*[-=+@\uff1d]', cell)]
    assert [row["name"].replace("'", "") for row in csv.DictReader(io.StringIO(text))] == [
        name.replace("'", "") for name in HOSTILE]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text_in_a_page_that_loads_nothing(hostile):
    page = Page(run("--history", hostile, "--html").stdout)
    assert set(HOSTILE) <= set(page.texts)
    assert not {tag for tag, _ in page.tags} & {"script", "img", "link", "iframe"}
    assert not [(key, value) for _, attrs in page.tags for key, value in attrs.items()
                if key == "src" or key.startswith("on") or (key == "href" and value[0] != "#")]


def test_the_page_has_timelines_and_groups_by_switch(history):
    text = run("--history", history, "--html").stdout
    trunk, host = re.findall("<svg.*?</svg>", text)

    def starts(svg, kind):
        path = re.search(f'class="{kind}" d="(.*?)"', svg)[1]
        return [int(x) // 4 - 1 for x in re.findall(r"M(\d+)", path)]

    # There are four slots to a day, and the lines are a moment older than they say.
    assert f'class="disabled" d="M{4 * (79 + 1)} 26h{4 * 9}"' in trunk
    assert (starts(trunk, "bad"), starts(trunk, "relapse")) == ([79, 115], [115])
    assert starts(host, "signs") == [39]
    assert re.findall(r"<bdi>(\w+)</bdi><small>0x\w+</small></td><td[^>]*>(\d+)", text) == [
        ("node1", "2"), ("node2", "1")]
