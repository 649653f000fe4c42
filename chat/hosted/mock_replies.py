"""What the mock can answer: completions, errors and faults. Imports no Django."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from chat.language.words import search_words
from market.core.budget import read_budget, read_sort, without_budget

MODEL = "mock"


@dataclass(frozen=True)
class MockReply:
    body: Any = None
    """Bytes are sent as they are, and anything else as JSON."""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    fault: str = ""
    """`hang` never answers, `drop` closes the connection, `drip` and `drip-headers` never end."""
    drops: bytes = b" "
    """What `drip` repeats."""


def completion(content: str | None, *, finish: str = "stop", **body: Any) -> MockReply:
    """Keywords such as `usage` go into the body."""
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "message": message, "finish_reason": finish}
    head = {"id": "mock", "object": "chat.completion", "created": 0, "model": MODEL}
    return MockReply(head | {"choices": [choice]} | body)


def actions(
    *chosen: Mapping[str, Any], remark: str = "", needs_results: bool = False, **body: Any
) -> MockReply:
    """A reply in the hosted tier's schema."""
    reply = {"actions": chosen, "needs_results": needs_results, "remark": remark}
    return completion(json.dumps(reply), **body)


def error(
    status: int, message: str, *, headers: Mapping[str, str] | None = None, **fields: Any
) -> MockReply:
    return MockReply(
        {"error": {"code": status, "message": message} | fields}, status, headers or {}
    )


def spent_headers(reset: datetime, *, limit: int = 50, unit: int = 1000) -> dict[str, str]:
    return {
        "X-RateLimit-Limit": str(limit),
        "X-RateLimit-Remaining": "0",
        "X-RateLimit-Reset": str(round(reset.timestamp() * unit)),
    }


def quota_spent(limit: int, reset_at: datetime) -> MockReply:
    """OpenRouter's answer once the day's free calls are used."""
    headers = spent_headers(reset_at, limit=limit)
    metadata = {"headers": headers, "limit_source": "openrouter_free_tier_daily"}
    return error(
        429, "Rate limit exceeded: free-models-per-day", headers=headers, metadata=metadata
    )


def as_search(prompt: str) -> MockReply:
    """Every message is a search: in JSON for the hosted prompt, a command for the local one."""
    message = prompt.rpartition("\nVISITOR: ")[2].removeprefix("VISITOR: ").partition("\n")[0]
    if not re.search(r"^LAST SEARCH:", prompt, re.MULTILINE):
        limit = read_budget(message).high
        return completion(f"search {_query(message)}" + (f" | max {limit}" if limit else ""))
    try:
        message = str(json.loads(message))
    except ValueError:
        return error(400, "The hosted prompt's VISITOR line must be a JSON string.")
    budget = read_budget(message)
    low, high = (None if end is None else float(end) for end in (budget.low, budget.high))
    search = {"type": "search", "query": _query(message), "min_price": low, "max_price": high}
    return actions(search | {"sort": read_sort(message)})


def _query(message: str) -> str:
    return " ".join(search_words(without_budget(message, read_budget(message))))[:100]
