# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""trapguard top, on a pseudo-terminal."""

import contextlib
import fcntl
import json
import os
import signal
import struct
import subprocess
import termios

import pytest

from harness import wait_for
from harness.paths import TRAPGUARD
from steps import flood


class Top(contextlib.ExitStack):
    def __init__(self, sm, locale="C", **variables):
        super().__init__()
        self.master, self.slave = os.openpty()
        self.callback(os.close, self.master)
        self.callback(os.close, self.slave)
        os.set_blocking(self.master, False)
        self.set_width(80)
        self.modes = termios.tcgetattr(self.slave)
        self.output = b""
        env = {key: value for key, value in os.environ.items() if key not in ("LINES", "COLUMNS")}
        self.process = self.enter_context(subprocess.Popen(
            [TRAPGUARD, "top", "--socket", sm.socket, "--interval", "50ms"], stdin=self.slave,
            stdout=self.slave, stderr=self.slave,
            env={**env, "TERM": "vt100", "LC_ALL": locale, **variables}))
        self.callback(self.process.kill)

    def set_width(self, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))

    def read(self):
        with contextlib.suppress(BlockingIOError):
            self.output += os.read(self.master, 65536)
        return self.output

    def expect(self, text):
        """Has the screen drawn whole, since an update sends only what has changed."""
        def shown():
            os.write(self.master, b"\x0c")
            return text.encode() in self.read()

        self.output = b""
        wait_for(shown, lambda: f"{text!r} in {self.output[-2000:]!r}")

    def expect_clean_exit(self):
        wait_for(lambda: self.read() and self.process.poll() is not None, "top to exit")
        assert self.process.returncode == 0
        assert termios.tcgetattr(self.slave) == self.modes


@pytest.mark.parametrize("locale, peak", [("C.UTF-8", "\u2588"), ("C", "#")])
def test_sparkline_resize_and_quit(fabric, locale, peak):
    sm = fabric.start_sm()
    with Top(sm, locale) as top:
        top.expect("No cable is known to be bad.")
        flood(fabric, fabric.port("leaf1", 5), 20)
        top.expect(peak)
        top.expect("WARNING - 1 noisy")
        assert top.output.isascii() or locale != "C"
        sm.ask("mute", port="leaf1/5", seconds=600)
        top.set_width(200)
        top.process.send_signal(signal.SIGWINCH)
        top.expect(", routed around")
        os.write(top.master, b"q")
        top.expect_clean_exit()


def test_a_cable_counts_once_and_shows_its_notes(fabric):
    sm = fabric.start_sm()
    port = fabric.port("leaf1", 2)
    for end in (port, fabric.peer(port)):
        flood(fabric, end, 1)
    sm.cli("disable", "leaf1/2", "--note", "ticket-42")
    with Top(sm) as top:
        top.set_width(200)
        top.process.send_signal(signal.SIGWINCH)
        top.expect("CRITICAL - 1 disabled")
        top.expect('off at leaf1/2, ordered: "ticket-42"')


def test_q_quits_while_the_sm_hangs(fabric):
    sm = fabric.start_sm()
    with Top(sm, TRAPGUARD_TIMEOUT="1h") as top:
        top.expect("OK - ")
        sm.freeze()
        top.expect("NO ANSWER")
        os.write(top.master, b"q")
        top.expect_clean_exit()
    sm.send_signal(signal.SIGCONT)


def test_survives_a_stopped_and_a_restarted_sm(fabric):
    sm = fabric.start_sm()
    with Top(sm) as top:
        top.expect("OK - ")
        sm.freeze()
        top.expect("NO ANSWER")
        sm.close()
        fabric.start_sm(options={"socket": sm.socket})
        flood(fabric, fabric.port("leaf2", 5), 11)
        top.expect("WARNING - 1 noisy")
        top.process.send_signal(signal.SIGINT)
        top.expect_clean_exit()


def test_without_a_terminal_only_json(fabric):
    sm = fabric.start_sm()
    flood(fabric, fabric.port("leaf1", 5), 3)
    refused = sm.cli("top", check=False)
    assert (refused.returncode, refused.stdout) == (1, "") and "not a terminal" in refused.stderr
    lines = sm.cli("top", "--json", "--count", 2, "--interval", "50ms").stdout.splitlines()
    assert [(shot["version"], shot["status"]["traps"]["received"], shot["ports"][0]["name"])
            for shot in map(json.loads, lines)] == [(1, 3, "leaf1")] * 2
