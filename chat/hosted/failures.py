"""What a service's error means: whom it concerns, and when to call again."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from chat.core.openai_client import Response, dig
from chat.hosted import waits
from chat.hosted.config import Scope

SHORTEST = timedelta(seconds=1)
BRIEF = timedelta(seconds=30)
MINUTE = timedelta(minutes=1)
LONG = timedelta(hours=1)
CLOCK_SKEW = timedelta(minutes=5)
FIRST_DAILY_PROBE = timedelta(minutes=2)
BAD_KEY = "the service refused PARLEY_HOSTED_KEY"

Cause = Literal["quota", "limit", "account", "model", "timeout", "refused", "invalid", "error"]
Feature = Literal[
    "max_tokens", "high_cap", "temperature", "system", "no_reasoning", "reasoning", "schema"
]

_ABOUT_THE_MESSAGE = {
    "content_policy_violation", "content_filter", "refusal", "invalid_prompt",
    "context_length_exceeded", "exceed_context_size_error", "json_validate_failed",
}  # fmt: skip
_NO_MONEY = {
    "insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded", "organization_usage_limit_exceeded",
}  # fmt: skip
_NO_BUDGET = {"openrouter_key_limit", "openrouter_guardrail_budget", "openrouter_workspace_budget"}
_CLOSED_REGION = {"region_restricted", "unsupported_country_region_territory"}
_NO_MODEL = {
    "model_not_found", "model_decommissioned", "model_deprecated", "no_endpoints",
    "free_variant_ended", "privacy_restricted",
}  # fmt: skip
# These causes come with no label, under whichever of 400, 403 and 429 the service prefers.
_BAD_KEY_WORDS = re.compile(
    r"valid API key|API key (?:not valid|(?:has |is |was )?(?:expired|revoked|reported as leaked))",
    re.IGNORECASE,
)
_NO_BUDGET_WORDS = re.compile(
    r"(?:key|budget) limit exceeded|spending (?:cap|limit)|specified (?:\w+ )?API usage limits",
    re.IGNORECASE,
)
_NO_MONEY_WORDS = re.compile(
    r"credits are depleted|credit balance is too low|insufficient (?:credits|balance|funds)",
    re.IGNORECASE,
)
_CLOSED_WORDS = re.compile(
    r"location is not supported|has been suspended|organization has been (?:disabled|restricted)",
    re.IGNORECASE,
)
_CAP_TOO_HIGH = re.compile(
    r"request too large.*tokens per min|max_\w*tokens\W* (?:is too large|must be less)",
    re.IGNORECASE,
)
_FEATURES: tuple[tuple[Feature, str], ...] = (
    ("schema", r"response.format|json.(?:schema|mode)|structured.output"),
    ("max_tokens", r"max_completion_tokens|unsupported.*max_tokens|max_tokens.*unsupported"),
    ("temperature", r"temperature"),
    ("system", r"(?:developer|system) (?:instruction|message|role|prompt)"),
    ("no_reasoning", r"reasoning|thinking"),
)


@dataclass(frozen=True)
class Failure:
    reason: str
    cause: Cause = "error"
    wait: timedelta | None = None
    """Park for this long."""
    scope: Scope = "model"
    counts: bool = True
    """False when one message could have caused it: no visitor may park the tier for everyone."""
    feature: Feature | None = None
    """The call may work without this."""

    @property
    def alert(self) -> bool:
        """Only the operator can put it right."""
        return self.cause in ("account", "model")


def classify(response: Response, now: datetime, failures: int = 0) -> Failure | None:
    """None for a reply with content. `failures` is how many came just before it."""
    error = response.error
    if error is None:
        return _without_content(response)
    failure = _of_error(response, error, now, failures)
    if _CAP_TOO_HIGH.search(response.error_text[:500]):
        # Groq counts the cap against its limit for a minute, so waiting would never help.
        return replace(failure, feature="high_cap")
    return failure


def _of_error(response: Response, error: dict[str, Any], now: datetime, failures: int) -> Failure:
    status, labels, text = _status(response, error), _labels(error), response.error_text
    if _about_the_message(status, error, text):
        # The service's own words may quote the visitor, so they are left out.
        return Failure(f"the service refused this message ({status})", "refused", counts=False)

    said = f"({status}: {text[:200]})" if text else f"({status})"
    stated = _stated_wait(response, error, now)
    # A cause is named first. Further on, the text may quote the visitor.
    opening = text[:200] if status in (400, 403, 429) else ""
    if status == 401 or _BAD_KEY_WORDS.search(opening):
        return Failure(f"{BAD_KEY} ({status})", "account", LONG, "account")
    if status == 402 and stated is not None:
        return Failure(f"too many calls at once {said}", "limit", _bounded(stated), "paid")
    if labels & _NO_BUDGET or _NO_BUDGET_WORDS.search(opening):
        return _out_of_money(error, text, now, said, "account")
    if status == 402 or labels & _NO_MONEY or _NO_MONEY_WORDS.search(opening):
        return _out_of_money(error, text, now, said, "paid")
    if _CLOSED_WORDS.search(opening):
        return Failure(f"the service is closed to this account {said}", "account", LONG, "account")
    if status == 429:
        return _rate_limit(response, error, now, failures, said)
    if labels & _CLOSED_REGION:
        return Failure(f"the service is closed to this region {said}", "account", LONG, "account")
    if labels & _NO_MODEL or re.search(r"not a valid model|model.* does not exist", text[:500]):
        return Failure(f"check PARLEY_HOSTED_MODEL {said}", "model", LONG)
    if 300 <= status < 400:
        return Failure(f"check PARLEY_HOSTED_URL {said}", "account", LONG, "account")
    if status == 404:
        reason = f"check PARLEY_HOSTED_URL and PARLEY_HOSTED_MODEL {said}"
        return Failure(reason, "model", LONG, feature="schema")
    if status in (400, 422):
        raw = str(dig(error, "metadata", "raw"))
        clues = f"{text[:500]} {error.get('param')} {error.get('code')} {raw[:500]}"
        named = (name for name, pattern in _FEATURES if re.search(pattern, clues, re.IGNORECASE))
        return Failure(f"the service refused the request {said}", feature=next(named, "schema"))
    return Failure(f"the service failed {said}", wait=None if stated is None else _bounded(stated))


def _about_the_message(status: int, error: dict[str, Any], text: str) -> bool:
    worded = r"context (?:length|size)|flagged|moderation|content (?:management )?policy"
    return bool(
        any(dig(error, "metadata", key) for key in ("reasons", "flagged_input", "patterns"))
        or _labels(error) & _ABOUT_THE_MESSAGE
        or status == 413
        or (status in (400, 403) and re.search(worded, text, re.IGNORECASE))
    )


def _without_content(response: Response) -> Failure | None:
    refusal = dig(response.body, "choices", 0, "message", "refusal")
    if refusal or response.finish_reason == "content_filter":
        return Failure("the model refused this message", "refused", counts=False)
    if response.content:
        return None
    if response.finish_reason == "length":
        return Failure("the model spent all its tokens on reasoning", "invalid")
    return Failure("the reply was empty or unreadable", "invalid")


def _out_of_money(
    error: dict[str, Any], text: str, now: datetime, said: str, scope: Scope
) -> Failure:
    reset = waits.wait_for(dig(error, "metadata", "resets_at") or error.get("resets_at"), now)
    wait = min(reset, LONG) if reset and reset > timedelta(0) else LONG
    if "max_tokens" in text:
        scope = "model"  # The balance may still cover a cheaper one.
    return Failure(f"the account's credit or budget is spent {said}", "account", wait, scope)


def _rate_limit(
    response: Response, error: dict[str, Any], now: datetime, failures: int, said: str
) -> Failure:
    labels, stated = _labels(error), _stated_wait(response, error, now)
    upstream = any(dig(error, "metadata", key) for key in ("provider_name", "provider_code"))
    if upstream or "capacity_exhausted" in labels:
        wait = BRIEF if stated is None else min(_bounded(stated), 5 * MINUTE)
        return Failure(f"the model's provider is busy {said}", "limit", wait)

    headers = _headers(response, error)
    reset = waits.wait_for(headers.get("x-ratelimit-reset"), now)
    if reset is not None and not -CLOCK_SKEW < reset <= waits.LONGEST:
        reset = None
    elif reset is not None and reset <= timedelta(0):
        reset = BRIEF  # Our clock is ahead; waiting for the next midnight would lose a whole day.
    text, quota = response.error_text, f"the daily quota is spent {said}"
    if "free-models-per-min" in text or "openrouter_free_tier_per_minute" in labels:
        wait = min(reset or stated or MINUTE, MINUTE)
        return Failure(f"too many calls this minute {said}", "limit", _bounded(wait), "free")
    daily = "free-models-per-day" in text or "openrouter_free_tier_daily" in labels
    spent = headers.get("x-ratelimit-remaining") == "0"
    if daily or (spent and reset and reset > MINUTE):
        return Failure(quota, "quota", reset or waits.until_midnight(now, UTC), "free")
    if "PerDay" in str(error.get("details")):
        # Gemini sometimes says this of a limit that lifts sooner, so look again now and then.
        midnight = waits.until_midnight(now, ZoneInfo("America/Los_Angeles"))
        return Failure(quota, "quota", min(FIRST_DAILY_PROBE * 2 ** min(failures, 10), midnight))
    wait = _bounded(stated if stated is not None else (spent and reset) or BRIEF)
    if re.search(r"\([RT]PD\)", text):
        return Failure(quota, "quota", wait)
    return Failure(f"too many calls {said}", "limit", wait)


def _stated_wait(response: Response, error: dict[str, Any], now: datetime) -> timedelta | None:
    headers = _headers(response, error)
    details = error["details"] if isinstance(error.get("details"), list) else []
    stated = (
        waits.retry_after(headers, now),
        waits.duration(dig(error, "availability", "retry_after")),
        *(waits.duration(dig(detail, "retryDelay")) for detail in details),
        waits.spent_limit_wait(headers),
        waits.wait_in_words(response.error_text),
    )
    return next((wait for wait in stated if wait is not None), None)


def _headers(response: Response, error: dict[str, Any]) -> dict[str, str]:
    echoed = dig(error, "metadata", "headers")
    pairs = echoed.items() if isinstance(echoed, dict) else ()
    return {name.lower(): str(value) for name, value in pairs} | dict(response.headers)


def _status(response: Response, error: dict[str, Any]) -> int:
    """An error inside a 200 carries its own status."""
    if response.status >= 300:
        return response.status
    codes = (str(error.get(key)) for key in ("code", "http_status"))
    return next((int(code) for code in codes if re.fullmatch(r"[45][0-9]{2}", code)), 502)


def _labels(error: dict[str, Any]) -> set[str]:
    """Services name a cause in any of these places."""
    names = (
        *(error.get(key) for key in ("code", "type", "error_type", "limit_source")),
        *(dig(error, "metadata", key) for key in ("error_type", "limit_source")),
        dig(error, "availability", "code"),
    )
    return {name for name in names if isinstance(name, str)}


def _bounded(wait: timedelta) -> timedelta:
    return min(max(wait, SHORTEST), waits.LONGEST)
