# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What every subcommand of trapguard has in common."""

import re
import subprocess

import pytest

from harness.paths import SRCDIR, TRAPGUARD


def trapguard(*arguments):
    return subprocess.run([TRAPGUARD, *arguments], capture_output=True, text=True, timeout=60)


def test_version():
    assert re.fullmatch(r"trapguard \d+\.\d+\.\d+\n", trapguard("--version").stdout)


def test_help_and_manual_know_every_command_and_option():
    manual = (SRCDIR / "man" / "trapguard.8").read_text()
    commands = re.findall(r"^  ([a-z-]+)  ", trapguard("--help").stdout, re.MULTILINE)
    assert {"listen", "send"} <= set(commands)
    for command in commands:
        text = trapguard("help", command).stdout
        assert f"trapguard {command} [OPTION...]" in text
        assert f".Cm {command}\n" in manual
        for option in set(re.findall(r" --([a-z-]+)", text)) - {"help"}:
            assert f"Fl \\-{option}" in manual


@pytest.mark.parametrize("arguments, message", [
    ([], "a command is needed"),
    (["lisen"], "unknown command 'lisen'"),
    (["help", "lisen"], "unknown command 'lisen'"),
    (["--loud", "listen"], "--loud"),
    (["listen", "--loud"], "--loud"),
    (["listen", "--lid"], "--lid"),
])
def test_usage_errors(arguments, message):
    result = trapguard(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr and "--help" in result.stderr


@pytest.mark.parametrize("arguments, status", [
    (["--nagios", "--loud"], 3),
    (["--loud", "--nagios"], 3),
    (["-jn", "extra"], 3),
    (["-n", "--socket"], 3),
    (["--json", "--loud"], 2),
])
def test_a_mistake_is_unknown_to_nagios_and_not_critical(arguments, status):
    result = trapguard("status", *arguments)
    assert result.returncode == status and "--help" in result.stderr
