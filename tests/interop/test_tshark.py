# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What Wireshark's dissector reads in a capture of our segments."""

import os
import shutil
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("tshark"), reason="tshark is not installed")

BUILDDIR = Path(os.environ.get("TG_BUILDDIR") or Path(__file__).parents[2] / "build")
FIELDS = {"slid": "lrh.slid", "dlid": "lrh.dlid", "sl": "lrh.sl", "mgmt_class": "mad.mgmtclass",
          "type": "rmpp.rmpptype", "flags": "rmpp.rmppflags", "number": "rmpp.segmentnumber",
          "length": "rmpp.payloadlength", "window": "rmpp.newwindowlast"}
Packet = namedtuple("Packet", FIELDS)
SA = 0x03  # the only class in which Wireshark decodes the RMPP header
DATA, ACK = 1, 2
ACTIVE, FIRST, LAST = 1, 2, 4


def dissect(folder, data_length):
    path = folder / "transfer.pcap"
    subprocess.run([BUILDDIR / "tests/interop/capture-transfer", path, str(SA),
                    str(data_length)], check=True)
    text = subprocess.run(["tshark", "-n", "-r", path, "-Y", "!_ws.malformed", "-T", "fields",
                           *(f"-einfiniband.{field}" for field in FIELDS.values())],
                          check=True, capture_output=True, text=True).stdout
    return [Packet(*(int(word, 0) if word else None for word in line.split("\t")))
            for line in text.splitlines()]


@pytest.mark.parametrize("data_length, lengths", [
    (0, [20]),
    (200, [220]),
    (201, [241, 21]),
    (0x118 - 56, [264, 44]),
    (150 * 200, [150 * 220, *[0] * 148, 220]),
])
def test_tshark_reads_our_segments(tmp_path, data_length, lengths):
    packets = dissect(tmp_path, data_length)
    count = len(lengths)
    assert [one for one in packets if one.type == DATA] == [
        Packet(7, 9, 3, SA, DATA, ACTIVE | FIRST * (number == 1) | LAST * (number == count),
               number, length, None)
        for number, length in enumerate(lengths, 1)]
    acks = [one for one in packets if one.type != DATA]
    assert {(one.slid, one.dlid, one.type, one.flags) for one in acks} == {(9, 7, ACK, ACTIVE)}
    assert (acks[0].number, acks[-1].number) == (1, count)
    assert all(one.window >= one.number for one in acks)
