# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What every subcommand of trapguard has in common."""

import contextlib
import json
import re
import socket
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


def answered_with(tmp_path, reply, *arguments):
    """Runs a command against a socket of the test's own, which gives one reply."""
    with socket.socket(socket.AF_UNIX) as server:
        server.settimeout(60)
        server.bind(str(tmp_path / "s"))
        server.listen()
        with subprocess.Popen([TRAPGUARD, "--socket", tmp_path / "s", *arguments], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
            with server.accept()[0] as client, contextlib.suppress(ConnectionError):
                client.recv(4096)
                client.sendall(reply.encode())
            output, error = command.communicate(timeout=60)
    return command.returncode, output, error


def reply_of(*items):
    return "".join(f"{json.dumps(line)}\n" for line in
                   [*({"item": item} for item in items), {"ok": True, "message": ""}])


@pytest.mark.parametrize("arguments, reply, cause", [
    (["ports"], reply_of({"guid": "leaf"}), "guid is missing or wrong"),
    (["status"], reply_of({"plugin_version": "1"}), "started is missing or wrong"),
    (["status"], reply_of(), "it holds no status"),
    (["subscribers"], reply_of({"guid": None, "node_guid": None, "lid": -1}), "lid is missing"),
    (["events"], reply_of({"number": "one"}), "number is missing or wrong"),
    (["explain", "a/1"], reply_of(), "it holds no port"),
    (["disable", "a/1"], reply_of([]), "guid is missing or wrong"),
    (["reload"], reply_of(), "changes is missing or wrong"),
    (["reload"], '{"ok": true, "changes": [{"option": "a"}]}\n', "from"),
    (["events", "--since", "1h"], '{"error": "\\"command\\" must be status"}\n', "not know this"),
    (["ports"], "HTTP/1.1 400\n", "not that of the trapguard plugin"),
    (["ports"], " " * 70000, "over 65536 bytes"),
], ids=lambda value: value[:30] if isinstance(value, str) else value[0])
def test_a_reply_that_does_not_parse_is_an_error(tmp_path, arguments, reply, cause):
    status, output, error = answered_with(tmp_path, reply, *arguments)
    assert (status, output) == (1, "")
    assert "cannot read the plugin's answer: " in error and cause in error
    assert "restart OpenSM" in error


def test_a_bad_reply_is_unknown_to_nagios_and_not_ok(tmp_path):
    status, output, _ = answered_with(tmp_path, reply_of({}), "status", "--nagios")
    assert status == 3 and output.startswith("TRAPGUARD UNKNOWN - cannot read")


def test_a_refusal_stays_text(tmp_path):
    _, _, error = answered_with(tmp_path, '{"error": "no\\u001b[2J"}\n', "ports")
    assert error == "trapguard ports: no?[2J\n"
