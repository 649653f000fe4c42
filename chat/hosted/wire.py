"""One call to an OpenAI-compatible server, within a wall-clock deadline. Imports no Django."""

import asyncio
import json
import logging
import os
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from chat.tiers import Usage
from chat.words import one_line

MAX_BODY_BYTES = 1_000_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class NoResponse(Exception):
    """No whole reply came."""


class TimedOut(NoResponse):
    pass


class Unreachable(NoResponse):
    pass


def dig(value: Any, *path: str | int) -> Any:
    """Look inside JSON of any shape. None where the path leads nowhere."""
    for step in path:
        if isinstance(step, str):
            value = value.get(step) if isinstance(value, dict) else None
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value


@dataclass(frozen=True)
class Response:
    status: int
    body: Any = None
    """Parsed JSON, or the text where it is not JSON."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """Names are in lower case."""

    @property
    def error(self) -> dict[str, Any] | None:
        """What went wrong, wherever the server put it. A 200 can hold an error too."""
        body = dig(self.body, 0) or self.body  # Gemini wraps its error in a list.
        error = dig(body, "error") or dig(body, "choices", 0, "error")
        if not error and self.status >= 300:
            error = body or f"status {self.status}"
        if not error and self.finish_reason == "error":
            error = "the reply broke off"
        if not error:
            return None
        return error if isinstance(error, dict) else {"message": str(error)}

    @property
    def error_text(self) -> str:
        return one_line(str(dig(self.error, "message") or dig(self.error, "detail") or ""))

    @property
    def finish_reason(self) -> str:
        return str(dig(self.body, "choices", 0, "finish_reason"))

    @property
    def content(self) -> str:
        """The answer, without any reasoning before it."""
        content = dig(self.body, "choices", 0, "message", "content")
        if isinstance(content, list):
            content = "".join(
                text for part in content if isinstance(text := dig(part, "text"), str)
            )
        text = content.strip() if isinstance(content, str) else ""
        return text.partition("</think>")[2].strip() if text.startswith("<think>") else text

    @property
    def usage(self) -> Usage:
        usage = dig(self.body, "usage")
        cached = count(dig(usage, "prompt_tokens_details", "cached_tokens"))
        return Usage(
            prompt_tokens=count(dig(usage, "prompt_tokens")),
            cached_tokens=count(dig(self.body, "timings", "cache_n")) if cached is None else cached,
            completion_tokens=count(dig(usage, "completion_tokens")),
        )


class Endpoint:
    """Every method returns a `Response`, whatever its status, or raises `NoResponse`.

    A read timeout restarts with each byte, so a reply that drips would hold a blocking client for
    good. Calls are tasks on an event loop instead, and cancelling one closes its connection.
    """

    def __init__(self, url: str, key: str) -> None:
        # Imported here because most stores never call a server.
        import httpx2

        # Its debug lines quote a reply's headers, in which a server may echo the key.
        logging.getLogger("httpcore2").setLevel(logging.WARNING)
        self._url = url.rstrip("/")
        self._client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {key}", "Accept": "application/json"},
            timeout=None,
            trust_env=urlsplit(url).hostname not in LOOPBACK,
        )

    def chat(self, request: Mapping[str, Any], seconds: float) -> Response:
        return self.post(f"{self._url}/chat/completions", request, seconds)

    def get(self, url: str, seconds: float) -> Response:
        return self._call("GET", url, None, seconds)

    def post(self, url: str, request: Mapping[str, Any], seconds: float) -> Response:
        return self._call("POST", url, request, seconds)

    def _call(self, method: str, url: str, request: object, seconds: float) -> Response:
        import httpx2

        if seconds <= 0:
            raise TimedOut("no time was left")
        sending = self._send(method, url, request, time.monotonic() + seconds)
        call = asyncio.run_coroutine_threadsafe(sending, _loop(os.getpid()))
        # The client's own errors are not chained or quoted: they can hold what the server sent.
        try:
            return call.result(seconds)
        except TimeoutError:
            raise TimedOut(f"no reply within {seconds:.1f} s") from None
        except httpx2.ConnectError as error:
            raise Unreachable(f"the connection failed ({error})") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            raise NoResponse(f"the connection failed ({type(error).__name__})") from None

    async def _send(self, method: str, url: str, request: object, deadline: float) -> Response:
        import anyio

        # Not asyncio's own timeout, which can interrupt the client while it frees the connection.
        with anyio.fail_after(deadline - time.monotonic()):
            async with self._client.stream(method, url, json=request) as reply:
                body = bytearray()
                async for chunk in reply.aiter_bytes():
                    body += chunk
                    if len(body) > MAX_BODY_BYTES:
                        raise NoResponse(f"the reply is over {MAX_BODY_BYTES:,} bytes")
        return Response(reply.status_code, _parsed(bytes(body)), dict(reply.headers))


_loops: dict[int, asyncio.AbstractEventLoop] = {}
_starting = threading.Lock()


def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, because a thread does not survive a fork."""
    with _starting:
        if process not in _loops:
            loop = _loops[process] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
        return _loops[process]


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return body.decode(errors="replace").strip()


def count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 10**8 else None
