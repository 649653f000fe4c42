"""What the chat tells the monitor. No record raises: a lost count must not cost a reply."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction

from chat.core.openai_client import Usage
from chat.monitor import counts
from chat.monitor.counts import Key, Name
from chat.monitor.histogram import bucket
from chat.monitor.models import Priming, UnclearMessage
from chat.tiers import Choice
from market.accounts.models import Visitor
from market.core.text import controls_to_spaces

logger = logging.getLogger(__name__)


@contextmanager
def _never_failing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        logger.warning("The monitor could not record an event: %r", error)


@_never_failing()
def record_message(
    *, visitor: Visitor, message: str, choice: Choice, seconds: float, understood: bool
) -> None:
    tier = choice.tier
    amounts = Counter(
        {
            Key(Name.MESSAGES, tier): 1,
            Key(Name.UNCLEAR, tier): int(not understood),
            Key(Name.LATENCY, tier, bucket(seconds)): 1,
            Key(Name.LATENCY_MICROSECONDS, tier): _microseconds(seconds),
        }
    )
    for kind, tokens in _tokens(choice.usage).items():
        amounts[Key(Name.TOKENS, tier, kind)] = max(tokens, 0)
    if choice.queue_seconds is not None:
        amounts[Key(Name.WAIT, "", bucket(choice.queue_seconds))] = 1
        amounts[Key(Name.WAIT_MICROSECONDS)] = _microseconds(choice.queue_seconds)
    if choice.miss:
        amounts[Key(Name.MISSES, tier, _label(choice.miss))] = 1
    counts.add({**amounts, **_passed(choice)})
    if not understood and settings.PARLEY_CHAT_LOG_DAYS:
        with transaction.atomic():
            UnclearMessage.objects.create(
                visitor=visitor, text=controls_to_spaces(message), tier=tier
            )


@_never_failing()
def record_abandoned(*, choice: Choice) -> None:
    """A message whose visitor left. No tier answered it."""
    counts.add(_passed(choice))


@_never_failing()
def record_refusal(*, cause: str) -> None:
    """A message that was told to wait, for a cause such as "rate"."""
    counts.add({Key(Name.REFUSALS, "", _label(cause)): 1})


@_never_failing()
def record_priming(
    *, seconds: float, prefix_tokens: int, read_tokens: int, source: str, **kwargs: object
) -> None:
    """Receives `prompt_read`."""
    counts.add(
        {
            Key(Name.PRIMINGS, "", source): 1,
            Key(Name.PRIMING_MICROSECONDS): _microseconds(seconds),
            Key(Name.PRIMING_TOKENS): max(read_tokens, 0),
        }
    )
    with transaction.atomic():
        Priming.objects.create(
            source=source, seconds=seconds, prefix_tokens=prefix_tokens, read_tokens=read_tokens
        )


def forget_messages(*, visitor: Visitor) -> None:
    visitor.unclear_messages.all().delete()


def _passed(choice: Choice) -> dict[Key, int]:
    return {Key(Name.PASSED, name, _label(cause)): 1 for name, cause in choice.passed}


def _tokens(usage: Usage) -> dict[str, int]:
    """A service's own figures may be absurd, and one of them must not overflow a total."""
    prompt, completion = (
        min(tokens or 0, 10**7) for tokens in (usage.prompt_tokens, usage.completion_tokens)
    )
    if usage.cached_tokens is None:
        return {"unknown": prompt, "completion": completion}
    cached = max(0, min(usage.cached_tokens, prompt))
    return {"cached": cached, "fresh": prompt - cached, "completion": completion}


def _microseconds(seconds: float) -> int:
    return max(0, round(seconds * 1e6))


def _label(cause: str) -> str:
    return controls_to_spaces(cause)[:100]
