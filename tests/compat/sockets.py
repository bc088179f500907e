# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""A socket that stands in the plugin's place, passes all on and takes notes."""

import contextlib
import socket
import socketserver
import threading
from pathlib import Path
from typing import Callable, Iterable, Iterator

from harness import OpenSM
from transcript import Exchange

Answerer = Callable[[str], Iterable[str]]


@contextlib.contextmanager
def serving(path: Path, answer: Answerer) -> Iterator[list[Exchange]]:
    """Gives the exchanges so far. A follower stays connected until it hangs up."""
    exchanges: list[Exchange] = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            if not (request := self.rfile.readline().decode().rstrip("\n")):
                return
            exchanges.append(exchange := Exchange(request))
            with contextlib.suppress(ConnectionError):
                for line in answer(request):
                    exchange.reply.append(line)
                    self.wfile.write(f"{line}\n".encode())
                if exchange.asked.get("follow"):
                    self.rfile.read()

    with socketserver.ThreadingUnixStreamServer(str(path), Handler) as server:
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            yield exchanges
        finally:
            server.socket.shutdown(socket.SHUT_RDWR)  # or it would finish its poll first
            server.shutdown()
            thread.join()
            path.unlink()


def ask(sm: OpenSM, request: str) -> Iterator[str]:
    """Sends the line as it is. A follower gets one event."""
    with sm.connect() as client, client.makefile(encoding="utf-8") as lines:
        client.sendall(f"{request}\n".encode())
        for line in lines:
            yield line.rstrip("\n")
            if Exchange(request).asked.get("follow"):
                return
