"""Judging a model server's cache by its counts, and changing it a little at a time."""

import operator
from itertools import takewhile

from chat.tiers import Usage

LINES_A_STEP = 6


def was_reused(usage: Usage) -> bool | None:
    """None where the server does not say, which must never be taken for a miss."""
    if usage.cached_tokens is None or usage.prompt_tokens is None:
        return None
    return usage.cached_tokens >= usage.prompt_tokens / 2


def fresh_tokens(usage: Usage) -> int:
    return max((usage.prompt_tokens or 0) - (usage.cached_tokens or 0), 0)


def steps(old: str, new: str) -> list[str]:
    """Ever longer beginnings of the new prompt. Each is a whole prompt, with fewer listings."""
    lines = new.split("\n")
    shared = sum(takewhile(bool, map(operator.eq, old.split("\n"), lines)))
    ends = range(shared + LINES_A_STEP, len(lines), LINES_A_STEP)
    return [*("\n".join(lines[:end]) for end in ends), new]
