"""A stand-in for an OpenAI-compatible service, for tests and staging. Imports no Django."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from chat.hosted.mock_replies import MODEL, MockReply, as_search, error, quota_spent
from chat.hosted.waits import until_midnight
from chat.hosted.wire import dig

MAX_REQUEST_BYTES = 1_000_000
MAX_REQUESTS_KEPT = 1000
CHAT = "POST /v1/chat/completions"


@dataclass(frozen=True)
class MockRequest:
    body: dict[str, Any]
    key: str


class MockHosted:
    """Serves on loopback inside a `with` block. Its attributes can be changed while it runs.

    `quota` is calls a day, or None for no limit; `used` returns to 0 at `reset_at`. `requests`
    holds the latest chat calls, those over quota included. `routes` holds the other answers.
    """

    def __init__(
        self, quota: int | None = None, *, reset_at: datetime | None = None, port: int = 0
    ) -> None:
        self.quota = quota
        self.used = 0
        self.reset_at = reset_at or _next_midnight()
        self.requests: list[MockRequest] = []
        models = [{"id": MODEL, "object": "model", "created": 0, "owned_by": "parley"}]
        self.routes = {"GET /v1/models": MockReply({"object": "list", "data": models})}
        self.stopped = threading.Event()
        self._script: deque[MockReply] = deque()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.mock = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *replies: MockReply) -> None:
        """Answer the next chat calls with these. After them, every message is a search again."""
        self._script.extend(replies)

    def answer(self, route: str, key: str, body: bytes) -> MockReply:
        if route != CHAT:
            known = ", ".join([CHAT, *self.routes])
            return self.routes.get(route) or error(404, f"The mock serves only {known}.")
        try:
            request = json.loads(body)
        except (ValueError, RecursionError):
            return error(400, "The body is not JSON.")
        if refusal := _refusal(request, key):
            return refusal
        with self._lock:
            self.requests.append(MockRequest(request, key))
            del self.requests[:-MAX_REQUESTS_KEPT]
            if datetime.now(UTC) >= self.reset_at:
                self.used, self.reset_at = 0, _next_midnight()
            if self.quota is not None and self.used >= self.quota:
                return quota_spent(self.quota, self.reset_at)
            self.used += 1
            if self._script:
                return self._script.popleft()
        return as_search(request["messages"][-1]["content"])


def _refusal(request: Any, key: str) -> MockReply | None:
    messages = dig(request, "messages")
    if not key:
        return error(401, "Send any key as a bearer token.")
    if not dig(request, "model") or not (messages and isinstance(messages, list)):
        return error(400, "A model and a list of messages are required.")
    if not all(isinstance(dig(message, "content"), str) for message in messages):
        return error(400, "The mock takes only text as a message's content.")
    if request.get("stream") or request.get("tools"):
        return error(400, "The mock has no streaming and no tools.")
    return None


def _next_midnight() -> datetime:
    now = datetime.now(UTC)
    return now + until_midnight(now, UTC)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    mock: MockHosted


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or len(length) > 9 or int(length) > MAX_REQUEST_BYTES:
            reply = error(413, f"Send a Content-Length of at most {MAX_REQUEST_BYTES:,} bytes.")
        else:
            key = self.headers.get("Authorization", "").removeprefix("Bearer").strip()
            route = f"{self.command} {self.path}"
            reply = self.server.mock.answer(route, key, self.rfile.read(int(length)))
        with suppress(ConnectionError):  # The client gave up, as faults are meant to make it.
            self._send(reply)

    do_GET = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """Callers read `requests` instead."""

    def _send(self, reply: MockReply) -> None:
        stopped = self.server.mock.stopped
        if reply.fault == "hang":
            stopped.wait()
        if reply.fault in ("hang", "drop"):
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        while reply.fault == "drip" and not stopped.wait(0.02):
            self.wfile.write(b" ")
        self.wfile.write(body)
