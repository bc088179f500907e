# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""What a libibumad program sees under the RMPP layer.

Each scene runs as a program of its own, with a client and a server that talk through ibsim.
"""

import errno
import os
import random
import select
import struct
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from harness.umad import OUI, USER_RMPP, UmadPort, lib
from harness.wait import TIMEOUT, wait_for

VENDOR, GET, SET, SEND, RESPONSE = 0x30, 1, 2, 3, 0x80
DATA, ACK, ACTIVE, FIRST, LAST = 1, 2, 1, 2, 4
LONG = int(TIMEOUT * 1000)
LID, IDLE_LID = 9, 12
TOPOLOGY = f"""Ca 1 "host"\n[1] "switch"[1]\n
Ca 1 "idle"\n[1] "switch"[2]\n
Switch 2 "switch"\n[1] "host"[1]\n[2] "idle"[1]\n
do Baselid "host"[1] {LID}
do Baselid "idle"[1] {IDLE_LID}
"""
# Index 0 and 1 are full memberships, 2 is a limited one, which cannot talk to itself, and 3 is empty.
PARTITIONS = "Default=0x7fff : ALL=full;\nfull=0x10 : ALL=full;\nlimited=0x20 : ALL=limited;\n"


def message(method, tid, data=b"", flags=0, kind=0, segment=0, length=0, mgmt_class=VENDOR):
    return struct.pack(">BBBB4xQ8xBBBxIII", 1, mgmt_class, 1, method, tid, bool(kind), kind, flags,
                       segment, length, OUI) + data


def tid_of(received):
    return int.from_bytes(received.data[8:16], "big")


def number_of(received):
    return tid_of(received) & 0xFFFFFFFF


def noise(size):
    return random.Random(size).randbytes(size)


def error_of(call, *args, **kwargs):
    try:
        call(*args, **kwargs)
    except OSError as error:
        return error.errno
    return 0


class Pair:
    def __init__(self, client=(), server=()):
        self.client, self.server = UmadPort(), UmadPort()
        self.asker = self.client.register(VENDOR, **dict(client))
        self.answerer = self.server.register(VENDOR, (GET, SEND), **dict(server))

    def ask(self, data, timeout=0, retries=0):
        self.client.send(self.asker, LID, data, timeout, retries)

    def answer(self, data):
        self.server.send(self.answerer, LID, data)


def all_256_bytes_arrive():
    pair = Pair()
    pair.ask(message(SEND, 5, noise(216)))
    got = pair.server.recv()
    assert (got.agent, got.status, got.lid, number_of(got)) == (pair.answerer, 0, LID, 5)
    assert got.data[40:] == noise(216)


def double_sided_transfers():
    pair = Pair()
    for tid, size in enumerate((0, 1, 215, 216, 217, 432, 216 * 65, 50_000)):
        pair.ask(message(GET, tid, noise(size), ACTIVE), LONG)
        request = pair.server.recv(60_000)
        assert request.data[40:] == noise(size)
        pair.answer(message(GET | RESPONSE, tid_of(request), noise(size + 7), ACTIVE))
        assert pair.client.recv(60_000).data[40:] == noise(size + 7)


def a_short_buffer_leaves_the_message_queued():
    pair = Pair()
    pair.ask(message(SEND, 1, noise(1000), ACTIVE))
    for room in 256, 1039:
        result, length, buffer = pair.server.try_recv(room, LONG)
        assert (result, length, buffer[64 + 40:64 + 256]) == (-errno.ENOSPC, 1040, noise(1000)[:216])
    assert pair.server.try_recv(100, 0)[0] == -errno.EINVAL
    assert pair.server.recv(1040).data[40:] == noise(1000)
    assert pair.server.try_recv(256, 0)[0] == -errno.EAGAIN
    assert pair.server.try_recv(256, 1)[0] == -errno.ETIMEDOUT


def a_request_is_retried_and_a_late_response_dropped():
    pair = Pair()
    pair.ask(message(GET, 1), 20, 2)
    tries = [pair.server.recv() for _ in range(3)]  # while the client is not in umad_recv()
    failure = pair.client.recv()
    assert (failure.status, number_of(failure), len(failure.data)) == (errno.ETIMEDOUT, 1, 24)

    pair.answer(message(GET | RESPONSE, tid_of(tries[0])))
    pair.ask(message(GET, 2), LONG)
    second = pair.server.recv()
    assert [number_of(request) for request in (*tries, second)] == [1, 1, 1, 2]
    pair.answer(message(GET | RESPONSE, tid_of(second)))
    assert number_of(pair.client.recv()) == 2


def an_unreachable_lid_times_out():
    pair = Pair()
    pair.client.send(pair.asker, 999, message(GET, 1), 10, 1)
    assert pair.client.recv().status == errno.ETIMEDOUT


def an_unregistered_class_or_method_is_refused():
    pair = Pair()
    for request in message(GET, 1, mgmt_class=0x32), message(SET, 2):
        pair.ask(request, LONG)
        got = pair.client.recv()
        assert (got.status, got.data[3:6]) == (0, b"\x81\x00\x0c")


def a_host_with_no_program_refuses_too():
    pair = Pair()
    for method in GET, SET:
        pair.client.send(pair.asker, IDLE_LID, message(method, method, noise(216)), LONG // 4)
        got = pair.client.recv()
        assert (got.status, got.lid, number_of(got)) == (0, IDLE_LID, method)
        assert got.data[1:6] + got.data[40:] == b"\x30\x01\x81\x00\x0c" + noise(216)
    pair.client.send(pair.asker, IDLE_LID, message(SEND, 3), 10, 1)
    assert pair.client.recv().status == errno.ETIMEDOUT


def a_response_is_refused_while_an_equal_one_is_in_progress():
    pair = Pair()

    def errors(lids, tids):
        return {error_of(pair.server.send, pair.answerer, lid, message(GET | RESPONSE, tid))
                for lid, tid in zip(lids, tids)}

    assert errors(range(100, 400), [1] * 300) == errors([LID] * 300, range(2, 302)) == {0}
    assert errors([LID] * 300, [1] * 300) == {0, errno.EINVAL}
    wait_for(lambda: errors([LID], [1]) == {0}, "the response to complete")


def pkey_indexes_are_those_of_the_table():
    """See PARTITIONS."""
    pair = Pair()
    for index in range(4):
        pair.client.send(pair.asker, LID, message(GET, index), 200, pkey_index=index)
    requests = [pair.server.recv() for _ in range(2)]
    assert [(number_of(got), got.pkey_index) for got in requests] == [(0, 0), (1, 1)]
    assert sorted(number_of(pair.client.recv()) for _ in range(4)) == [0, 1, 2, 3]  # time-outs
    assert pair.server.try_recv(256, 0)[0] == -errno.EAGAIN

    pair.client.send(pair.asker, LID, message(GET, 4), LONG, pkey_index=1)
    tid = tid_of(pair.server.recv())
    for index, text in (3, b"lost"), (1, b"kept"):
        wait_for(lambda: not error_of(pair.server.send, pair.answerer, LID,
                                      message(GET | RESPONSE, tid, text), pkey_index=index), "a send")
    got = pair.client.recv()
    assert (got.data[40:44], got.pkey_index) == (b"kept", 1)


def raw_agents_get_segments():
    for raw in {"rmpp": 0}, {"flags": USER_RMPP}:
        pair = Pair(client=raw)
        pair.ask(message(GET, 1), LONG)
        pair.answer(message(GET | RESPONSE, tid_of(pair.server.recv()), noise(300), ACTIVE))
        first = pair.client.recv().data
        assert first[24:26] + first[28:36] == struct.pack(">BBII", 1, DATA, 1, 2 * 220 - 132)
        pair.ask(message(GET, 1, b"", ACTIVE, ACK, 1, 2))
        last = pair.client.recv().data
        assert (first[26] & 7, last[26] & 7) == (ACTIVE | FIRST, ACTIVE | LAST)
        assert first[40:] + last[40:] == noise(300) + bytes(132)
        pair.client.close()
        pair.server.close()


def a_raw_segment_goes_out_as_it_is_and_can_time_out():
    pair = Pair({"rmpp": 0}, {"rmpp": 0})
    segment = message(GET, 1, noise(216), ACTIVE | FIRST, DATA, 1, 440)
    pair.ask(segment, 10, 1)
    assert [pair.server.recv().data[16:] for _ in range(2)] == [segment[16:]] * 2
    assert pair.client.recv().status == errno.ETIMEDOUT


def bad_calls_are_refused():
    pair = Pair({"rmpp": 0})
    assert error_of(pair.ask, message(SEND, 1, noise(217), ACTIVE)) == errno.EINVAL
    assert error_of(pair.ask, message(SEND, 1)[:35]) == errno.EINVAL
    assert error_of(pair.answer, message(SEND, 1, bytes(64 << 20), ACTIVE)) == errno.EMSGSIZE
    assert error_of(pair.client.send, pair.answerer, LID, message(SEND, 1)) == errno.EINVAL
    assert error_of(pair.client.register, VENDOR, (GET,)) == errno.EINVAL
    assert error_of(pair.client.register, 0x04) == errno.EINVAL  # a class without RMPP
    assert error_of(pair.client.register, VENDOR, flags=2) == errno.EINVAL
    pair.ask(message(GET, 7), LONG)
    assert error_of(pair.ask, message(GET, 7), LONG) == errno.EINVAL
    assert lib.umad_unregister(pair.client.fd, pair.asker) == 0
    assert error_of(pair.ask, message(SEND, 1)) == errno.EINVAL


def the_descriptor_works_with_epoll():
    pair = Pair()
    with select.epoll() as epoll:
        epoll.register(lib.umad_get_fd(pair.server.fd), select.EPOLLIN)
        assert not epoll.poll(0)
        pair.ask(message(SEND, 1))
        assert epoll.poll(TIMEOUT) and lib.umad_poll(pair.server.fd, 0) == 0
        pair.server.recv()
        assert not epoll.poll(0)


def threads_flood_without_deadlock():
    pair = Pair()

    def flood(first):
        for tid in range(first, first + 2000):
            pair.ask(message(SEND, tid, noise(3000), ACTIVE) if tid % 50 == 0 else
                     message(SEND, tid))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(flood, range(0, 8000, 2000)))
    assert sorted(number_of(pair.server.recv(4000)) for _ in range(8000)) == list(range(8000))


def exit_in_a_flood():
    pair, started = Pair(), threading.Event()

    def flood():
        for tid in range(1 << 30):
            pair.ask(message(SEND, tid))
            if tid == 500:
                started.set()

    threading.Thread(target=flood, daemon=True).start()
    assert started.wait(TIMEOUT)


def print_arrivals():
    """The numbers of 1,000 raw segments as they arrive. The end is marked by a class that has no
    faults, a LID-routed SMP."""
    pair = Pair({"rmpp": 0}, {"rmpp": 0})
    marker = pair.server.register(0x01, (5,), rmpp=0)
    for tid in range(1000):
        pair.ask(message(SEND, tid, b"", ACTIVE, DATA, 2))
    pair.server.send(marker, LID, message(5, 0, mgmt_class=0x01))
    while (got := pair.server.recv()).agent != marker:
        print(number_of(got))


SCENES = [all_256_bytes_arrive, double_sided_transfers, a_short_buffer_leaves_the_message_queued,
          a_request_is_retried_and_a_late_response_dropped, an_unreachable_lid_times_out,
          an_unregistered_class_or_method_is_refused, a_host_with_no_program_refuses_too,
          a_response_is_refused_while_an_equal_one_is_in_progress,
          pkey_indexes_are_those_of_the_table, raw_agents_get_segments,
          a_raw_segment_goes_out_as_it_is_and_can_time_out, bad_calls_are_refused,
          the_descriptor_works_with_epoll, threads_flood_without_deadlock, exit_in_a_flood]

if __name__ == "__main__":
    globals()[sys.argv[1]]()
    sys.exit()

import pytest  # slow to import, and the scenes do without it

from harness import Fabric, Topology


@pytest.fixture(scope="module")
def play():
    with Fabric(Topology(TOPOLOGY), rmpp=True) as fabric:
        partitions = fabric.folder / "partitions.conf"
        partitions.write_text(PARTITIONS)
        fabric.start_sm("switch", plugins=(), conf={"transaction_timeout": 2000,
                                                    "partition_config_file": partitions}).close()

        def run(scene, **faults):
            fabric.faults = faults
            return fabric.run("host", sys.executable, "-B", os.path.abspath(__file__),
                              scene.__name__, env={"SIM_SET_ISSM": "1"}, timeout=2 * TIMEOUT).stdout

        yield run


@pytest.mark.parametrize("scene", SCENES)
def test_scene(play, scene):
    play(scene)


def test_transfers_survive_every_fault(play):
    play(double_sided_transfers, loss=5, duplicate=5, reorder=5, ack_time=10)


def arrivals(play, **faults):
    return [int(line) for line in play(print_arrivals, **faults).split()]


def test_no_faults_by_default(play):
    assert arrivals(play) == list(range(1000))


def test_loss_is_seeded_and_applies_to_raw_agents(play):
    got = arrivals(play, loss=10)
    assert got == sorted(set(got))
    assert 760 < len(got) < 860  # each packet is at risk twice, going out and coming in
    assert arrivals(play, loss=" 10.0 %\r", seed=1) == got
    assert arrivals(play, loss=10, seed=2) != got
    assert arrivals(play, loss=100) == []


def test_duplication(play):
    got = arrivals(play, duplicate=10)
    assert got == sorted(got) and set(got) == set(range(1000))
    assert 1150 < len(got) < 1270


def test_reordering(play):
    got = [number for number in arrivals(play, reorder=10) if number < 990]  # before the marker
    assert got != sorted(got) == list(range(990))
