# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The pages of scan and report, as Chromium shows them."""

import json
import os
import re
import shutil

import pytest

from harness import fat_tree, wait_for
from harness.errors import REPORT_FAILED
from harness.topology import from_links, grid, named, recabled
from links import causes, disable, sweep, wait_round, wait_row, wait_status
from scans import DATA, NODE, offline

NEEDS = "needs chromium, its driver and selenium; run scripts/install-packages site"
HOSTILE = ["<script>alert(1)</script>", "'><img src=x onerror=alert(1)>", "</title></svg></style>&amp;",
           "<image href=x.png>", "W" * 63, "]]><!-- %s%n", "<a href=#f1>"]
WIDE = ["\ufdfd" * 15, "\u05e9\u05dc\u05d5\u05dd", "\u4ea4\u6362\u673a" * 5, "\U0001f600" * 12]

# The pairs of labels or boxes that cover each other, and those that leave the picture or their box.
MISPLACED = """
const picture = document.querySelector('#fabric'), found = [];
const all = selector => [...picture.querySelectorAll(selector)].map(e => [e, e.getBoundingClientRect()]);
const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                       Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
const holds = (a, b) => a.left - 1 <= b.left && b.right <= a.right + 1 &&
                        a.top - 3 <= b.top && b.bottom <= a.bottom + 3;
for (const list of [all('text'), all('.switch rect, .tag rect'), all('.group rect, .tag rect')])
    list.forEach(([one, box], i) => {
        if (!holds((one.parentNode.querySelector(':scope > rect') || picture).getBoundingClientRect(), box) ||
            !holds(picture.getBoundingClientRect(), box))
            found.push(one.outerHTML);
        for (const [other, second] of list.slice(0, i))
            if (meet(box, second))
                found.push(one.outerHTML + other.outerHTML);
    });
return found.slice(0, 5);
"""


# Brings an element into view, and gives a point on it. The last row that was reached is forgotten.
POINT = """
const element = [...document.querySelectorAll(arguments[0])].find(e => e.textContent.includes(arguments[1]));
location.hash = 'nowhere';
element.scrollIntoView({block: 'center'});
const box = element.getClientRects()[0];
const point = element.getTotalLength ?
    element.getPointAtLength(element.getTotalLength() - 12).matrixTransform(element.getScreenCTM()) :
    {x: box.x + box.width / 2, y: box.y + box.height / 2};
return [point.x, point.y];
"""


@pytest.fixture(scope="module")
def chromium():
    webdriver = pytest.importorskip("selenium.webdriver", reason=NEEDS)
    if not shutil.which("chromium") or not shutil.which("chromedriver"):
        pytest.skip(NEEDS)
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "ALL"})
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update", "window-size=1280,900",
                 *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as driver:
        yield driver


class Page:
    """Opening it checks what holds for every page."""

    def __init__(self, driver, path):
        self.driver, self.size = driver, path.stat().st_size
        driver.get("about:blank")
        driver.get_log("performance")
        driver.get(path.as_uri())
        events = [json.loads(entry["message"])["message"] for entry in driver.get_log("performance")]
        assert [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"] == [path.as_uri()]
        assert driver.get_log("browser") == []
        assert self.texts("script, img, image, link, iframe") == []
        assert driver.execute_script("""return [...document.querySelectorAll('a')].map(a => a.getAttribute('href'))
                                               .filter(href => !document.querySelector(href))""") == []
        if self.texts("#fabric"):
            assert driver.execute_script(MISPLACED) == []
        [self.heading] = self.texts("h1")

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def switches(self, mark=""):
        return sorted(title.split(": ")[0] for title in self.texts(f"#fabric .switch{mark} title"))

    def click(self, selector, text=""):
        """With the mouse. Returns the text of the row that it leads to, which must be in view."""
        x, y = self.driver.execute_script(POINT, selector, text)
        for kind in "mousePressed", "mouseReleased":
            self.driver.execute_cdp_cmd("Input.dispatchMouseEvent",
                                        {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
        return wait_for(lambda: self.driver.execute_script("""
            const row = document.querySelector(':target'), top = row?.getBoundingClientRect().top;
            return top >= 0 && top < innerHeight && row.innerText"""), "the row to be in view")


@pytest.fixture
def show(chromium, tmp_path):
    def page(result, status=0):
        assert result.returncode == status, result.stderr
        (tmp_path / "page.html").write_text(result.stdout, "utf-8")
        return Page(chromium, tmp_path / "page.html")

    return page


@pytest.fixture
def show_dump(show, tmp_path):
    def page(topology, plan=None, status=1):
        (tmp_path / "dump").write_text(topology.text, "utf-8")
        (tmp_path / "plan").write_text((plan or topology).text, "utf-8")
        return show(offline("scan", "--html", "--from", tmp_path / "dump", "--plan", tmp_path / "plan"), status)

    return page


def wait_read(sm):
    wait_status(sm, "OK")
    wait_for(lambda: not sm.ask("ports", unread=True), "every port to be read")


def without(topology, ends, switch=None):
    ends = set(ends) | {end for end in topology.peers if end[0] == switch}
    peers = {near: far for near, far in topology.peers.items() if not {near, far} & ends}
    rest = recabled(topology, peers)
    cabled = {name for name, _ in peers}
    rest.text = "\n\n".join(node for node in rest.text.split("\n\n") if re.search('"(.*?)"', node)[1] in cabled)
    return rest


@pytest.fixture(scope="module")
def large():
    """666 switches in three tiers, with a managed switch's descriptions."""
    leaves = [f"leaf{pod:02}-{i:02}" for pod in range(26) for i in range(8)]
    spines = [f"spine{row}-{i:02}" for row in range(4) for i in range(80)]
    cores = [f"core{i:03}" for i in range(138)]
    topology = from_links(
        [(leaf, f"host{n}") for n, leaf in enumerate(leaves)] +
        [(leaf, spines[(n // 8 * 12 + i) % 320]) for n, leaf in enumerate(leaves) for i in range(20)] +
        [(spine, cores[(n * 3 + i * 17) % 138]) for n, spine in enumerate(spines) for i in range(8)])
    return topology, {name: f"MF0;{name}:MQM8700/U1" for name in leaves + spines + cores}


def test_a_sound_fabric_is_drawn_by_tier(show_dump):
    page = show_dump(fat_tree(leaves=4), status=0)
    assert page.heading == "Found nothing wrong."
    assert "errors are not judged" in page.texts("header")[0]
    assert page.texts("#fabric .tier") == ["Spines", "Leaves"]
    assert page.texts(".switch text") == ["spine0", "spine1", "leaf0", "leaf1", "leaf2", "leaf3"]
    assert page.texts("#fabric a") == []


def test_a_tag_a_line_and_a_switch_each_lead_to_the_evidence(show):
    page = show(offline("scan", "--html", "--from", DATA / "two-racks.topo", "--plan", DATA / "two-racks.ndt"), 1)
    assert page.heading == "3 cables are bad"
    assert "though the plan has 400 Gb/s" in page.click(".tag", "gpu01")
    assert "probably off" in page.click(".cable.aside")
    assert page.click(".switch", "spine1").startswith("spine1\t2")
    assert "two cables are swapped" in page.click(":target a")


@pytest.mark.parametrize("count, most_bytes", [(3, 120_000), (400, 350_000)])
def test_a_large_fabric_stays_legible_and_a_dead_switch_is_one_finding(show_dump, large, count, most_bytes):
    topology, names = large
    pulled = [end for end in topology.trunks() if "leaf07-03" not in end][::15][:count]
    page = show_dump(named(names, without(topology, pulled, "leaf07-03")), named(names, topology))
    assert page.heading == f"1 switch is gone, {count} cables are bad"
    assert page.switches() == sorted(names) and page.size < most_bytes
    assert page.texts("#fabric .tier") == ["Cores", "Spines", "Leaves"]
    assert "leaf07-*" in page.texts(".group") and page.texts(".gone text") == ["03"]
    assert page.switches(".fault") == sorted(
        {"leaf07-03"} | {name for end in pulled for name, _ in (end, topology.peers[end])})
    assert page.driver.execute_script("return document.querySelector('#fabric').clientHeight") < 1100
    assert "21 cables" in page.click("#fabric .gone")
    _, *ends = page.texts('.tag[href="#f3"] text')
    row = page.click(".tag", "#3 down")
    assert len(ends) == 2 and all(end in row for end in ends)
    assert len(page.texts(".tag .cable")) == (12 if count > 12 else 0)
    assert "MF0" not in page.texts("body")[0]


def test_findings_beyond_the_list_are_counted(show_dump, large):
    topology, _ = large
    page = show_dump(without(topology, topology.trunks()[::6]), topology)
    assert page.heading == "1120 cables are bad" and len(page.texts("tr[id^=f]")) == 1000
    assert "There are 120 more" in page.texts("body")[0]


def test_a_torus_has_one_tier(show_dump):
    torus = grid(6, wrap=True)
    page = show_dump(without(torus, [("sw2-2", 2)]), torus)
    assert len(page.texts("#fabric .tier")) == 1 and page.switches(".fault") == ["sw2-2", "sw3-2"]


def test_a_silent_switch_is_neither_well_nor_gone(show, fabric):
    fabric.start_sm(plugins=())
    (fabric.folder / "plan").write_text(fabric.topology.text)
    fabric.sim.silence("spine1")
    page = show(fabric.run(NODE, "trapguard", "scan", "--html", "-i", 0, "--plan", fabric.folder / "plan",
                           check=False), 1)
    assert page.switches(".doubt") == ["leaf0", "leaf1", "leaf2", "spine1"] and not page.switches(".fault")
    assert "does not answer" in page.click(".tag", "leaf0/7")


def test_hostile_descriptions_stay_text(show, make_fabric):
    nodes = ["leaf0", "leaf1", "leaf2", "spine0", "spine1", "host0-2", "host1-2"]
    fabric = make_fabric(named(dict(zip(nodes, HOSTILE))))
    for end in ("leaf0", 3), ("leaf1", 3), ("leaf1", 5), ("leaf2", 7):
        fabric.sim.narrow(end)
    sm = fabric.start_sm()
    wait_for(lambda: len(causes(sm)) == 4, "the narrow links")
    for result, status in ((fabric.run(NODE, "trapguard", "scan", "--html", "-i", 0, check=False), 1),
                           (sm.cli("report", "--html"), 0)):
        page = show(result, status)
        assert page.switches() == sorted(HOSTILE[:5])
        assert set(page.texts("tr[id^=f] bdi")) == set(HOSTILE)


@pytest.mark.parametrize("leaves, form", [(11, "{}"), (66, "{} {}"), (66, "{}")])
def test_no_description_makes_labels_collide(show_dump, leaves, form):
    """By name, by family and number, and with one name for many switches."""
    topology, texts = fat_tree(leaves=leaves, hosts=1, links=1), WIDE + HOSTILE
    names = {f"leaf{i}": form.format(texts[i % len(texts)][:58], i) for i in range(leaves)}
    page = show_dump(named(names, without(topology, [(f"leaf{i}", 2 + i % 2) for i in range(11)])), named(names, topology))
    assert len(page.switches()) == leaves + 2 and len(page.texts(".tag")) == 11
    assert all(any(text[:2] in name for name in page.switches(".fault")) for text in texts)


def test_the_report_opens_with_the_present_and_leads_to_timelines(show, make_fabric):
    fabric = make_fabric(fat_tree(leaves=4))
    sm = fabric.start_sm(options={"down_after": "100ms"})
    wait_read(sm)
    assert show(sm.cli("report", "--html")).heading == "OK - no port needs attention"
    disable(sm, ("leaf1", 5), note="<b>ticket 7</b>")
    sm.cli("drain", "leaf0/7")
    wait_row(sm, ("leaf0", 7), routed_around=True)
    fabric.sim.power_off("leaf3")
    wait_for(lambda: len(causes(sm)) == 8, "the cables of leaf3 to be down")
    wait_for(lambda: len(json.loads(sm.cli("report", "--json").stdout)["cables"]) == 10, "the history")
    page = show(sm.cli("report", "--html"))
    assert page.heading == "1 switch is gone, 1 cable is bad"
    assert [page.switches(mark) for mark in (".gone", ".fault", ".aside")] == [
        ["leaf3"], ["leaf1", "leaf3", "spine0"], ["leaf0", "spine1"]]
    assert "<b>ticket 7</b>" in page.click(".tag", "leaf1/5") and page.texts(":target svg .disabled")
    assert "still disabled" in page.click(":target a")

    page = show(offline("report", "--html", "--history", sm.folder, "--socket", fabric.folder / "none"))
    assert page.heading == "The present state is not known"
    assert not page.texts("#fabric") and len(page.texts("tr[id^=c]")) == 10


def test_a_link_that_has_just_gone_is_not_shown_as_well(show, fabric):
    sm = fabric.start_sm(options={"down_after": "1h"})
    wait_read(sm)
    fabric.sim.unplug(("leaf1", 5))
    sweep(sm)
    page = show(sm.cli("report", "--html"))
    assert page.heading == "1 cable is in doubt" and page.switches(".doubt") == ["leaf1", "spine0"]


@pytest.mark.expect_errors(REPORT_FAILED)
def test_watch_gives_the_picture_while_its_own_link_is_up(show, fabric):
    fabric.start_sm(plugins=())
    watch = fabric.start_watch(NODE, options={"poll_interval": "200ms"})
    wait_round(fabric, watch)
    fabric.sim.add_errors(("leaf2", 7), 5000)
    wait_row(watch, ("leaf2", 7), causes=["errors"])
    assert "5000 symbol errors" in show(watch.cli("report", "--html")).click(".tag", "leaf2/7")
    fabric.sim.unplug((NODE, 1))
    wait_for(lambda: "no cable is watched" in watch.cli("status").stdout, "the warning")
    assert show(watch.cli("report", "--html")).heading == "The present state is not known"


def test_a_standby_does_not_speak_for_the_cables(show, fabric):
    fabric.start_sm(conf={"sm_priority": 1})
    standby = fabric.start_sm("host2-0", wait=False)
    standby.log.wait("Entering STANDBY state")
    page = show(standby.cli("report", "--html"))
    assert page.heading == "The present state is not known" and "not the master" in page.texts("header")[0]


def test_scan_prints_one_form():
    result = offline("scan", "--html", "--csv")
    assert result.returncode == 2 and "only one" in result.stderr
