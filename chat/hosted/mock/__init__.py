"""A stand-in for an OpenAI-compatible service, for tests and staging. Imports no Django."""

import json
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from chat.core.openai_client import dig
from chat.hosted.mock.control import Change, check_fault, read_change
from chat.hosted.mock.faults import FAULTS
from chat.hosted.mock.server import MockServer
from chat.hosted.mock.shapes import Call
from chat.hosted.mock_replies import MODEL, MockReply, as_search, completion, error, quota_spent
from chat.hosted.waits import until_midnight

MAX_REQUESTS_KEPT = 1000
CHAT = "POST /v1/chat/completions"


@dataclass(frozen=True)
class MockRequest:
    body: dict[str, Any]
    key: str


@dataclass
class Playing:
    fault: str
    model: str | None
    times: int | None
    seconds: float | None


class MockHosted:
    """Serves on loopback inside a `with` block. Its attributes can be changed while it runs.

    `quota` is calls a day, or None for no limit; `used` returns to 0 at `reset_at`. `requests`
    holds the latest chat calls, those over quota included. `routes` holds the other answers.
    With a `key`, it takes no other.
    """

    def __init__(
        self, quota: int | None = None, *, reset_at: datetime | None = None, port: int = 0
    ) -> None:
        self.clock: Callable[[], datetime] = lambda: datetime.now(UTC)
        self.quota = self._first_quota = quota
        self.used = 0
        self.key: str | None = None
        self.reset_at = reset_at or self._next_midnight()
        self.requests: list[MockRequest] = []
        models = [{"id": MODEL, "object": "model", "created": 0, "owned_by": "parley"}]
        self.routes = {"GET /v1/models": MockReply({"object": "list", "data": models})}
        self._calls = 0
        self._script: deque[MockReply] = deque()
        self._playing: dict[str | None, Playing] = {}
        self._lock = threading.RLock()
        self._server = MockServer(port, self.answer)
        self.stopped = self._server.stopped
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.control_url = f"http://127.0.0.1:{self._server.server_port}/mock"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def stalled(self) -> int:
        """How many clients are still waiting for a reply that never ends."""
        return len(self._server.stalled)

    def script(self, *replies: MockReply) -> None:
        """Answer the next chat calls with these. After them, every message is a search again."""
        self._script.extend(replies)

    def play(
        self,
        fault: str | None,
        *,
        model: str | None = None,
        times: int | None = None,
        seconds: float | None = None,
    ) -> None:
        """Play a fault of `FAULTS` to one model or to all, or with None stop playing it."""
        with self._lock:
            if fault is not None:
                check_fault(fault)
                self._playing[model] = Playing(fault, model, times, seconds)
            elif model is None:
                self._playing.clear()
            else:
                self._playing.pop(model, None)

    def answer(self, route: str, key: str, body: bytes) -> MockReply:
        others: dict[str, Callable[[], MockReply]] = {
            "GET /v1/key": self._key_info,
            "GET /mock": self._state,
            "GET /mock/faults": lambda: MockReply(list(FAULTS)),
            "POST /mock": lambda: self._control(body),
            "DELETE /mock": self._start_over,
        }
        with self._lock:
            if self.clock() >= self.reset_at:
                self.used, self.reset_at = 0, self._next_midnight()
            if self.key not in (None, key) and " /mock" not in route:
                return error(401, f"Incorrect API key provided: {key}")
            if route == CHAT:
                return self._chat(key, body)
            if route in self.routes or route in others:
                return self.routes.get(route) or others[route]()
        return error(404, f"The mock serves only {', '.join([CHAT, *self.routes, *others])}.")

    def _chat(self, key: str, body: bytes) -> MockReply:
        try:
            request = json.loads(body)
        except (ValueError, RecursionError):
            return error(400, "The body is not JSON.")
        if refusal := _malformed(request, key):
            return refusal
        self._calls += 1
        self.requests.append(MockRequest(request, key))
        del self.requests[:-MAX_REQUESTS_KEPT]
        if fault := self._fault(request, key):
            return fault
        if request.get("stream") or request.get("tools"):
            return error(400, "The mock has no streaming and no tools.")
        if self.quota is not None and self.used >= self.quota:
            return quota_spent(self.quota, self.reset_at)
        self.used += 1
        if self._script:
            return self._script.popleft()
        return as_search(request["messages"][-1]["content"])

    def _fault(self, request: dict[str, Any], key: str) -> MockReply | None:
        playing = self._playing.get(request["model"]) or self._playing.get(None)
        if playing is None:
            return None
        fault = FAULTS[playing.fault]
        call = Call(request, key, self.clock(), playing.seconds)
        reply = fault if isinstance(fault, MockReply) else fault(call)
        if reply and playing.times:
            playing.times -= 1
            if not playing.times:
                del self._playing[playing.model]
        return reply

    def _control(self, body: bytes) -> MockReply:
        try:
            self._apply(read_change(body))
        except ValueError as refusal:
            return error(400, str(refusal))
        return self._state()

    def _apply(self, change: Change) -> None:
        given = change.model_fields_set
        if "fault" in given:
            self.play(change.fault, model=change.model, times=change.times, seconds=change.seconds)
        if "quota" in given:
            self.quota = change.quota
        if "used" in given:
            self.used = change.used
        if change.reset_in is not None:
            self.reset_at = self.clock() + timedelta(seconds=change.reset_in)
        if "replies" in given:
            texts = (each if isinstance(each, str) else json.dumps(each) for each in change.replies)
            self._script = deque(map(completion, texts))

    def _start_over(self) -> MockReply:
        for kept in (self._playing, self._script, self.requests):
            kept.clear()
        self.quota, self.reset_at = self._first_quota, self._next_midnight()
        self.used = self._calls = 0
        return self._state()

    def _state(self) -> MockReply:
        return MockReply(
            {
                "quota": self.quota,
                "used": self.used,
                "reset_at": self.reset_at.isoformat(),
                "calls": self._calls,
                "replies": len(self._script),
                "stalled": self.stalled,
                "faults": [asdict(playing) for playing in self._playing.values()],
            }
        )

    def _key_info(self) -> MockReply:
        data: dict[str, Any] = {"limit": None, "usage_daily": 0, "is_free_tier": True}
        if self.quota is not None:
            left = max(self.quota - self.used, 0)
            daily = {"used": self.used, "limit": self.quota, "remaining": left}
            data["free_model_daily_requests"] = daily
        return MockReply({"data": data})

    def _next_midnight(self) -> datetime:
        now = self.clock()
        return now + until_midnight(now, UTC)


def _malformed(request: Any, key: str) -> MockReply | None:
    model, messages = dig(request, "model"), dig(request, "messages")
    if not key:
        return error(401, "Send any key as a bearer token.")
    if not (model and isinstance(model, str) and messages and isinstance(messages, list)):
        return error(400, "A model and a list of messages are required.")
    if not all(isinstance(dig(message, "content"), str) for message in messages):
        return error(400, "The mock takes only text as a message's content.")
    return None
