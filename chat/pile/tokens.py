"""What the model read for a pile, against what one growing conversation would have had it read."""

from collections.abc import Iterable
from dataclasses import dataclass

from chat.pile.models import Item

_TURN_TOKENS = 16
"""The most that a turn holds beyond the item’s own words."""


@dataclass(frozen=True)
class Tokens:
    items: int
    read: int
    """Measured: those that were not in the cache."""
    longest: int
    """The longest context that one item had."""
    conversation_read: int
    """With no cache. It errs low, as it leaves out each turn’s opening, which is cached here."""
    conversation_longest: int


def count_tokens(items: Iterable[Item]) -> Tokens | None:
    """A conversation would hold every earlier item and reply in front of the next."""
    count = read = longest = history = conversation_read = conversation_longest = 0
    for item in items:
        if item.prompt_tokens is None or item.cached_tokens is None:
            continue
        fresh, written = item.prompt_tokens - item.cached_tokens, item.written_tokens or 0
        count, read = count + 1, read + fresh
        longest = max(longest, item.prompt_tokens + written)
        conversation_read += history + item.prompt_tokens
        conversation_longest = history + item.prompt_tokens + written
        # A model server that lost its cache read the prefix again, which is no part of the turn.
        history += min(fresh, len(item.lead.encode()) + _TURN_TOKENS) + written
    return Tokens(count, read, longest, conversation_read, conversation_longest) if count else None
