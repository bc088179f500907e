# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""The ibsim-rmpp command, and the layer's variables."""

import os
import shutil
import subprocess

import pytest

from harness.paths import IBSIM_RMPP, RMPP_LAYER
from harness.wait import TIMEOUT

# The harness would preload umad2sim itself.
BARE = {"LD_PRELOAD": ""}


def wrapper(*arguments, command=IBSIM_RMPP, **env):
    return subprocess.run([command, *arguments], env={**os.environ, **env}, text=True,
                          capture_output=True, timeout=TIMEOUT)


def test_runs_saquery(make_fabric):
    fabric = make_fabric(rmpp=True)
    fabric.start_sm(plugins=(), conf={"transaction_timeout": 2000})
    output = fabric.run("host1-0", IBSIM_RMPP, "saquery", "-t", 20000, "NR", env=BARE).stdout
    assert output.count("NodeRecord dump") == 17

    def smpquery(*options):
        return fabric.run("host1-0", IBSIM_RMPP, "--loss", 100, *options, "-D", "nodedesc", 0,
                          env=BARE, check=False).stdout

    assert "host1-0" in smpquery("smpquery")
    assert "host1-0" not in smpquery("--fault-smps", "smpquery", "-t", 10)


def test_passes_on_options_arguments_and_status():
    script = 'echo "$IBSIM_RMPP_LOSS $IBSIM_RMPP_ACK_TIME $IBSIM_RMPP_SEED $0"; exit 7'
    result = wrapper("--loss", "2.5%", "--ack-time=9", "--seed", "0x10", "--", "sh", "-c", script,
                     "a  b")
    assert (result.returncode, result.stdout) == (7, "2.5% 9 0x10 a  b\n")


def test_finds_the_layer_beside_itself_through_a_link(tmp_path):
    (tmp_path / "link").symlink_to(IBSIM_RMPP)
    umad2sim, layer = wrapper("--print-preload", command=tmp_path / "link").stdout.split()[-2:]
    assert (os.path.basename(umad2sim), layer) == ("libumad2sim.so", str(RMPP_LAYER))


def test_refuses_a_path_that_cannot_be_preloaded(tmp_path):
    spaced = shutil.copy(RMPP_LAYER, tmp_path / "a b.so")
    result = wrapper("true", IBSIM_RMPP_UMAD2SIM=str(spaced))
    assert result.returncode == 2 and "a space or a colon" in result.stderr


def test_refuses_a_umad2sim_that_cannot_be_loaded(tmp_path):
    (tmp_path / "empty.so").touch()
    result = wrapper("echo", "ran", IBSIM_RMPP_UMAD2SIM=str(tmp_path / "empty.so"))
    assert (result.returncode, result.stdout) == (2, "") and "cannot be loaded" in result.stderr


def test_runs_from_a_folder_with_a_space_in_its_name(tmp_path):
    (tmp_path / "a b" / ".libs").mkdir(parents=True)
    layer = shutil.copy(RMPP_LAYER, tmp_path / "a b" / ".libs")
    command = shutil.copy(IBSIM_RMPP, tmp_path / "a b")
    assert str(layer) in wrapper("cat", "/proc/self/maps", command=command).stdout


@pytest.mark.parametrize("name, value", [
    ("IBSIM_RMPP_LOSS", "101"), ("IBSIM_RMPP_LOSS", "-1"), ("IBSIM_RMPP_LOSS", "nan"),
    ("IBSIM_RMPP_DUPLICATE", "5,5"), ("IBSIM_RMPP_REORDER", "."), ("IBSIM_RMPP_SEED", "-1"),
    ("IBSIM_RMPP_SEED", "18446744073709551616"), ("IBSIM_RMPP_ACK_TIME", "0"),
    ("IBSIM_RMPP_ACK_TIME", "5s"), ("IBSIM_RMPP_FAULT_SMPS", "2"),
    ("IBSIM_RMPP_UMAD2SIM", "/no/such/file")])
def test_a_bad_value_is_named_and_nothing_runs(name, value):
    result = wrapper("echo", "ran", **{name: value})
    assert (result.returncode, result.stdout) == (2, "")
    assert name in result.stderr and value in result.stderr


@pytest.mark.parametrize("arguments, complaint", [
    ((), "no command"), (("--lose", "5", "true"), "unknown option --lose"),
    (("--loss",), "--loss needs a value")])
def test_bad_usage(arguments, complaint):
    result = wrapper(*arguments)
    assert result.returncode == 2 and complaint in result.stderr
