"""One call to an OpenAI-compatible server, within a wall-clock deadline. Imports no Django."""

import asyncio
import json
import logging
import math
import os
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent import futures
from dataclasses import dataclass, field
from typing import Any

from chat.core.disconnects import Gone
from chat.core.loopback import client_options
from market.core.text import controls_to_spaces

MAX_BODY_BYTES = 1_000_000
_POLL_SECONDS = 0.1


class NoResponse(Exception):
    """No whole reply came."""


class TimedOut(NoResponse):
    pass


class Unreachable(NoResponse):
    pass


class Abandoned(NoResponse):
    """Whoever wanted the reply has gone."""


def dig(value: Any, *path: str | int) -> Any:
    """Look inside JSON of any shape. None where the path leads nowhere."""
    for step in path:
        if isinstance(step, str):
            value = value.get(step) if isinstance(value, dict) else None
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    completion_tokens: int | None = None
    model_seconds: float | None = None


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
        return controls_to_spaces(
            str(dig(self.error, "message") or dig(self.error, "detail") or "")
        )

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
    def model_names(self) -> list[str]:
        """Of a reply from /models."""
        models = dig(self.body, "data")
        names = [dig(model, "id") for model in models] if isinstance(models, list) else []
        return [name for name in names if name and isinstance(name, str)]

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
        # Imported here because it is large, and most stores never call a server.
        import openai

        # Their debug lines quote a reply's headers, in which a server may echo the key.
        for name in ("openai", "httpcore2"):
            logging.getLogger(name).setLevel(logging.WARNING)
        self._client = openai.AsyncOpenAI(
            base_url=url,
            api_key=key,
            max_retries=0,
            timeout=None,
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False, **client_options(url)
            ),
        )
        self._completions = self._client.chat.completions.with_streaming_response

    def chat(
        self, request: Mapping[str, Any], seconds: float, gone: Gone = lambda: False
    ) -> Response:
        async def send() -> Response:
            options = {name: request[name] for name in request.keys() - {"model", "messages"}}
            async with self._completions.create(
                model=request["model"], messages=request["messages"], extra_body=options
            ) as reply:
                body = bytearray()
                async for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > MAX_BODY_BYTES:
                        raise NoResponse(f"the reply is over {MAX_BODY_BYTES:,} bytes")
            return Response(reply.status_code, _parsed(bytes(body)), dict(reply.headers))

        return _within(seconds, send, gone)

    def get(self, url: str, seconds: float) -> Response:
        async def send() -> Response:
            return Response(200, _parsed(await self._client.get(url, cast_to=bytes)))

        return _within(seconds, send)

    def post(
        self, url: str, request: Mapping[str, Any], seconds: float, gone: Gone = lambda: False
    ) -> Response:
        async def send() -> Response:
            return Response(200, _parsed(await self._client.post(url, cast_to=bytes, body=request)))

        return _within(seconds, send, gone)


def _within(
    seconds: float, send: Callable[[], Awaitable[Response]], gone: Gone = lambda: False
) -> Response:
    import anyio
    import httpx2
    import openai

    if seconds <= 0:
        raise TimedOut("no time was left")
    deadline, loop = time.monotonic() + seconds, _loop(os.getpid())
    scopes: list[anyio.CancelScope] = []

    async def until_the_deadline() -> Response:
        # Not asyncio's own timeout, which can interrupt the client while it frees the connection.
        with anyio.fail_after(deadline - time.monotonic()) as scope:
            scopes.append(scope)
            return await send()

    def end_now() -> None:
        nonlocal deadline
        deadline = -math.inf
        for scope in scopes:
            scope.deadline = deadline

    call = asyncio.run_coroutine_threadsafe(until_the_deadline(), loop)
    while time.monotonic() < deadline and not futures.wait([call], _POLL_SECONDS).done:
        if gone():
            loop.call_soon_threadsafe(end_now)
            raise Abandoned("the visitor has left")
    # The client's own errors are not chained or quoted: they can hold what the server sent.
    try:
        return call.result(0)
    except openai.APIStatusError as error:
        reply = error.response
        return Response(reply.status_code, _parsed(reply.content), dict(reply.headers))
    except TimeoutError:
        raise TimedOut(f"no reply within {seconds:.1f} s") from None
    except (openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
        if isinstance(cause, httpx2.ConnectError):
            raise Unreachable(f"the connection failed ({cause})") from None
        raise NoResponse(f"the connection failed ({type(cause).__name__})") from None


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
