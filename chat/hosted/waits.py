"""Reading how long a service wants to be left alone."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, time, timedelta, tzinfo
from email.utils import parsedate_to_datetime

LONGEST = timedelta(hours=25)
"""No daily quota lasts longer, and a wrong figure must not switch the tier off for good."""
_NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,12})?"
_PART = rf"({_NUMBER})(ms|h|m|s)"
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


def duration(value: object) -> timedelta | None:
    """`20`, `12ms` or `9m38.016s`."""
    text = str(value).strip()
    if re.fullmatch(_NUMBER, text):
        text += "s"
    if not re.fullmatch(rf"(?:{_PART})+", text):
        return None
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_PART, text))
    return timedelta(seconds=min(seconds, LONGEST.total_seconds()))


def wait_for(moment: object, now: datetime) -> timedelta | None:
    """The time until an epoch, ISO or HTTP date; negative when it has passed."""
    text = str(moment).strip()
    try:
        if re.fullmatch(_NUMBER, text):
            epoch = float(text)
            then = datetime.fromtimestamp(epoch / 1000 if epoch > 1e11 else epoch, UTC)
        else:
            then = (
                datetime.fromisoformat(text) if text[:4].isdigit() else parsedate_to_datetime(text)
            )
        return then.replace(tzinfo=then.tzinfo or UTC) - now
    except (ValueError, OverflowError, OSError):
        return None


def retry_after(headers: Mapping[str, str], now: datetime) -> timedelta | None:
    value = headers.get("retry-after", "")
    wait = duration(value)
    return wait_for(value, now) if wait is None else wait


def spent_limit_wait(headers: Mapping[str, str]) -> timedelta | None:
    """OpenAI and Groq report two limits; only one that has run out matters."""
    waits = (
        duration(headers.get(f"x-ratelimit-reset-{limit}"))
        for limit in ("requests", "tokens")
        if headers.get(f"x-ratelimit-remaining-{limit}") == "0"
    )
    return max(filter(None, waits), default=None)


def wait_in_words(message: str) -> timedelta | None:
    match = re.search(rf"(?:try again|retry) in ((?:{_PART})+)", message, re.IGNORECASE)
    return duration(match[1]) if match else None


def until_midnight(now: datetime, zone: tzinfo) -> timedelta:
    tomorrow = now.astimezone(zone).date() + timedelta(days=1)
    return datetime.combine(tomorrow, time(), zone).astimezone(UTC) - now
