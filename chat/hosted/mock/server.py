"""The mock's HTTP server, which can misbehave as a real one does. Imports no Django."""

import json
import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from chat.hosted.mock_replies import MockReply, error

MAX_REQUEST_BYTES = 1_000_000
DRIP_SECONDS = 0.02

Answer = Callable[[str, str, bytes], MockReply]
"""From the method and path, the key and the body."""


class MockServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, port: int, answer: Answer) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.answer = answer
        self.stopped = threading.Event()
        self.stalled: set[socket.socket] = set()


class _Handler(BaseHTTPRequestHandler):
    server: MockServer

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or len(length) > 9 or int(length) > MAX_REQUEST_BYTES:
            reply = error(413, f"Send a Content-Length of at most {MAX_REQUEST_BYTES:,} bytes.")
        else:
            key = self.headers.get("Authorization", "").removeprefix("Bearer").strip()
            route = f"{self.command} {self.path}"
            reply = self.server.answer(route, key, self.rfile.read(int(length)))
        with suppress(ConnectionError):  # The client gave up, as faults are meant to make it.
            self._send(reply)

    do_GET = do_DELETE = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """Callers read `MockHosted.requests` instead."""

    def _send(self, reply: MockReply) -> None:
        if reply.fault == "drop":
            return
        if reply.fault == "hang":
            self._stall(b"")
            return
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        if reply.fault == "drip-headers":
            self.flush_headers()
            self.wfile.write(b"X-Waiting: ")
            self._stall(b".")
            return
        self.end_headers()
        if reply.fault == "drip":
            self._stall(reply.drops)
        else:
            body = reply.body
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def _stall(self, drops: bytes) -> None:
        """Until the client hangs up, which makes its socket readable."""
        self.server.stalled.add(self.connection)
        hung_up = select.poll()
        hung_up.register(self.connection, select.POLLIN)
        try:
            while not (self.server.stopped.is_set() or hung_up.poll(DRIP_SECONDS * 1000)):
                self.wfile.write(drops)
        finally:
            self.server.stalled.discard(self.connection)
