"""One call to an OpenAI-compatible server, within a wall-clock deadline. Imports no Django."""

import json
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from chat.tiers import Usage
from chat.words import one_line

MAX_BODY_BYTES = 1_000_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class NoResponse(Exception):
    """The server could not be reached, or did not finish in time."""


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
        cached = _count(dig(usage, "prompt_tokens_details", "cached_tokens"))
        return Usage(
            prompt_tokens=_count(dig(usage, "prompt_tokens")),
            cached_tokens=_count(dig(self.body, "timings", "cache_n"))
            if cached is None
            else cached,
            completion_tokens=_count(dig(usage, "completion_tokens")),
        )


class Endpoint:
    """Every method returns a `Response`, whatever its status, or raises `NoResponse`."""

    def __init__(self, url: str, key: str) -> None:
        # Imported here because it is large, and most stores never call a server.
        import openai

        self._client = openai.OpenAI(
            base_url=url,
            api_key=key,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=urlsplit(url).hostname not in LOOPBACK
            ),
        )
        self._completions = self._client.chat.completions.with_streaming_response

    def chat(self, request: Mapping[str, Any], seconds: float) -> Response:
        def send(deadline: float) -> Response:
            options = {name: request[name] for name in request.keys() - {"model", "messages"}}
            with self._completions.create(
                model=request["model"],
                messages=request["messages"],
                extra_body=options,
                timeout=seconds,
            ) as reply:
                body = bytearray()
                for chunk in reply.iter_bytes():
                    body += chunk
                    if time.monotonic() > deadline:
                        raise TimeoutError
                    if len(body) > MAX_BODY_BYTES:
                        raise NoResponse(f"the reply is over {MAX_BODY_BYTES:,} bytes")
                return Response(reply.status_code, _parsed(bytes(body)), dict(reply.headers))

        return _within(seconds, send)

    def get(self, url: str, seconds: float) -> Response:
        def send(deadline: float) -> Response:
            body = self._client.get(url, cast_to=bytes, options={"timeout": seconds})
            return Response(200, _parsed(body))

        return _within(seconds, send)

    def post(self, url: str, request: Mapping[str, Any], seconds: float) -> Response:
        def send(deadline: float) -> Response:
            body = self._client.post(url, cast_to=bytes, body=request, options={"timeout": seconds})
            return Response(200, _parsed(body))

        return _within(seconds, send)


def _within(seconds: float, send: Callable[[float], Response]) -> Response:
    """The client's timeout restarts with each byte and skips DNS, so a thread does the waiting."""
    import httpx2
    import openai

    if seconds <= 0:
        raise NoResponse("no time was left")
    deadline = time.monotonic() + seconds
    outcome: Future[Response] = Future()

    def work() -> None:
        try:
            outcome.set_result(send(deadline))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, name="model-call", daemon=True).start()
    try:
        return outcome.result(seconds)
    except openai.APIStatusError as error:
        reply = error.response
        return Response(reply.status_code, _parsed(reply.content), dict(reply.headers))
    except (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException) as error:
        raise NoResponse(f"no reply within {seconds:.1f} s") from error
    except (openai.OpenAIError, httpx2.HTTPError, OSError) as error:
        raise NoResponse(f"the connection failed ({error.__cause__ or error})") from error


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return body.decode(errors="replace").strip()


def _count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 10**8 else None
