"""How real services word their faults. Imports no Django."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from chat.core.openai_client import dig
from chat.hosted.mock_replies import MockReply, actions, error, spent_headers
from chat.hosted.waits import until_midnight

DAILY = "Rate limit exceeded: free-models-per-day"
KEEP_ALIVE = b": OPENROUTER PROCESSING\n\n"
STREAM = {"Content-Type": "text/event-stream"}
PARTIAL = {"index": 0, "message": {"content": '{"actions": [{"type": "reset"}]}'}}


@dataclass(frozen=True)
class Call:
    request: dict[str, Any]
    key: str
    now: datetime
    seconds: float | None = None
    """The wait to state, in place of the fault's own."""

    def wait(self, usual: float) -> float:
        return usual if self.seconds is None else self.seconds

    def after(self, usual: float) -> datetime:
        return self.now + timedelta(seconds=self.wait(usual))

    @property
    def day_ends(self) -> datetime:
        return self.after(until_midnight(self.now, UTC).total_seconds())

    @property
    def prompt(self) -> str:
        return str(self.request["messages"][-1]["content"])


Fault = MockReply | Callable[[Call], MockReply | None]
"""None leaves the call to be answered as usual."""


def retry_header(seconds: float) -> dict[str, str]:
    return {"Retry-After": f"{seconds:g}"}


def _duration(seconds: float) -> str:
    """`12ms`, `6m0s` or `1h9m38.016s`."""
    if seconds < 1:
        return f"{seconds * 1000:g}ms"
    hours, minutes = divmod(int(seconds // 60), 60)
    return f"{hours}h" * bool(hours) + f"{minutes}m" * (seconds >= 60) + f"{seconds % 60:g}s"


def unavailable(status: int, code: str, message: str, **more: Any) -> MockReply:
    availability = {"code": code, "retryable": status == 429, **more}
    body = {"http_status": status, "message": message, "availability": availability}
    return MockReply({"error": body}, status)


def limited_by(status: int, message: str, source: str, **more: Any) -> MockReply:
    return error(status, message, metadata={"limit_source": source, **more})


def budget(source: str) -> Fault:
    return lambda call: limited_by(
        403, "Budget limit exceeded", source, resets_at=call.day_ends.isoformat()
    )


def when_sent(field: str, refusal: MockReply) -> Fault:
    return lambda call: refusal if field in call.request else None


def per_minute(call: Call) -> MockReply:
    headers = spent_headers(call.after(20), limit=20)
    message = "Rate limit exceeded: free-models-per-min."
    reply = limited_by(429, message, "openrouter_free_tier_per_minute", headers=headers)
    return replace(reply, headers=headers)


def moderation(call: Call) -> MockReply:
    metadata = {
        "reasons": ["harassment"],
        "flagged_input": call.prompt[-100:],
        "provider_name": "Mock",
        "model_slug": call.request["model"],
    }
    return error(403, "This input was not accepted", metadata=metadata)


def stream_error(call: Call) -> MockReply:
    chunks = (
        {"choices": [{"delta": PARTIAL["message"]}]},
        {"error": {"code": 502, "message": "Lost"}, "choices": [{"finish_reason": "error"}]},
    )
    events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return MockReply(KEEP_ALIVE + events.encode(), headers=STREAM)


def mandatory_reasoning(call: Call) -> MockReply | None:
    refusal = error(400, "Reasoning is mandatory for this endpoint and cannot be disabled.")
    return refusal if _effort(call) == "none" else None


def always_thinks(call: Call) -> MockReply | None:
    """It cannot stop thinking, and unless it is told to think little, that uses up the cap."""
    if _effort(call) == "none":
        message = "Budget 0 is invalid. This model only works in thinking mode."
        return gemini(400, "INVALID_ARGUMENT", message)
    return None if _effort(call) else thinking(call)


def _effort(call: Call) -> Any:
    return call.request.get("reasoning_effort") or dig(call.request, "reasoning", "effort")


def thinking(call: Call) -> MockReply:
    message = {"content": "", "reasoning": PARTIAL["message"]}
    usage = {"completion_tokens": 200, "completion_tokens_details": {"reasoning_tokens": 199}}
    return MockReply({"choices": [{"message": message, "finish_reason": "length"}], "usage": usage})


def bracketed(call: Call) -> MockReply:
    first = re.search(r"^L[0-9]+", call.prompt, re.MULTILINE)
    return actions({"type": "show", "refs": [f"[{first[0] if first else 'L0'}]"]})


def openai(status: int, message: str, code: str | None, kind: str, **more: Any) -> MockReply:
    return MockReply({"error": {"message": message, "type": kind, "code": code, **more}}, status)


def throttled(limit: str, code: str, usual: float) -> Fault:
    def reply(call: Call) -> MockReply:
        other = "tokens" if limit == "requests" else "requests"
        headers = {
            f"x-ratelimit-remaining-{limit}": "0",
            f"x-ratelimit-reset-{limit}": _duration(call.wait(usual)),
            f"x-ratelimit-remaining-{other}": "900",
            f"x-ratelimit-reset-{other}": "5h0m0s",
        }
        return replace(openai(429, "Rate limit reached", code, limit), headers=headers)

    return reply


def unsupported(field: str, code: str) -> Fault:
    message = f"'{field}' is not supported with this model."
    return when_sent(field, openai(400, message, code, "invalid_request_error", param=field))


def groq(window: str, wait: float, headers: dict[str, str]) -> MockReply:
    message = f"Rate limit reached on tokens per {window}. Please try again in {_duration(wait)}."
    return replace(openai(429, message, "rate_limit_exceeded", "tokens"), headers=headers)


def output_limit(call: Call) -> MockReply | None:
    cap = call.request.get("max_tokens") or call.request.get("max_completion_tokens")
    if isinstance(cap, int) and cap <= 1000:
        return None
    message = f"Request too large on output tokens per minute (OTPM): Limit 1000, Requested {cap}."
    return openai(429, message, "rate_limit_exceeded", "tokens")


def gemini(code: int, status: str, message: str, *details: Any) -> MockReply:
    body = {"code": code, "status": status, "message": message, "details": details}
    return MockReply([{"error": body}], code)


def gemini_quota(window: str) -> Fault:
    return lambda call: gemini(
        429,
        "RESOURCE_EXHAUSTED",
        "You exceeded your current quota.",
        {"violations": [{"quotaId": f"GenerateRequests{window}PerProjectPerModel-FreeTier"}]},
        {"retryDelay": f"{call.wait(36):g}s"},
    )


def no_system(call: Call) -> MockReply | None:
    refusal = gemini(400, "INVALID_ARGUMENT", "Developer instruction is not enabled")
    return refusal if call.request["messages"][0].get("role") == "system" else None


def strict_schema(call: Call) -> MockReply | None:
    schema = dig(call.request, "response_format", "json_schema", "schema")
    if schema is None or (dig(schema, "type") == "object" and _is_strict(schema)):
        return None
    message = "Invalid schema for response_format"
    return openai(400, message, None, "invalid_request_error", param="response_format")


def _is_strict(schema: Any) -> bool:
    if not isinstance(schema, dict) or schema.keys() & {"allOf", "not", "if", "then", "else"}:
        return False
    parts = [schema["items"]] if "items" in schema else []
    if isinstance(schema.get("anyOf"), list):
        parts += schema["anyOf"]
    if isinstance(fields := schema.get("properties"), dict):
        required = schema.get("required")
        complete = isinstance(required, list) and all(name in required for name in fields)
        if not complete or schema.get("additionalProperties") is not False:
            return False
        parts += fields.values()
    return all(map(_is_strict, parts))
