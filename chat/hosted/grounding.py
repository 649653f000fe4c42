"""Holding a model's reply to what the visitor said and what the model was shown."""

import re
from collections.abc import Set
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.conf import settings

from chat.actions import (
    Action,
    Compare,
    Message,
    Offer,
    Respond,
    Sell,
    Show,
    Text,
    Theme,
    listing_ref,
)
from chat.actions.buying import MAX_COMPARED
from chat.actions.declaring import ListingAction
from chat.actions.finding import HERE, Wanted
from chat.actions.state import Screen
from chat.hosted.schema import Reply
from chat.language.quantities import ForeignSum, said_sum, with_leeway
from chat.language.spans import snap
from chat.language.words import keywords, stem, words
from chat.tiers import Question
from market.core.amounts import find_amounts, find_numbers
from market.core.text import controls_to_spaces

MAX_REMARK_CHARACTERS = 300
_FREE = re.compile(r"\bfree\b|\bgiv(?:e|ing)\b.*\baway\b", re.IGNORECASE)
_NOT_FOR_VISITORS = re.compile(r"://|\w\.[a-z]{2,}\b|\w@\w|\bL[0-9]+\b|(?:[0-9][ ()-]{0,2}){7}")
"""Links, addresses and phone numbers, which a listing could have planted, and L-refs."""
_AROUND_ID = r"""[][(){}<>【】#*`"',\s]"""
_ONLY_IDS = re.compile(rf"(?>{_AROUND_ID}*+[Ll]?[0-9]++)+{_AROUND_ID}*+")
_BRACKETED_ID = re.compile(r"[\[(<][Ll]([0-9]+)[\])>]")


def ground(reply: Reply, question: Question, known: Set[int]) -> Reply:
    """`known` holds the listings in the prompt. Raises ValueError for what cannot be mended."""
    message = controls_to_spaces(question.message)
    actions = tuple(_grounded(action, message, question.screen, known) for action in reply.actions)
    # A remark may rest on a sum that has just been taken out.
    lost_a_sum = any(_sums(a) != _sums(b) for a, b in zip(actions, reply.actions, strict=True))
    return replace(
        reply, actions=actions, remark="" if lost_a_sum else _remark(reply.remark, message)
    )


def _grounded(action: Action, message: str, screen: Screen, known: Set[int]) -> Action:
    if action == Theme():
        raise ValueError("the reply has a theme that changes nothing")
    if isinstance(action, Text):
        if (value := snap(action.value, message)) is None:
            raise ValueError(f"the reply's {action.slot} is not a phrase of the message")
        return Text(slot=action.slot, value=value)
    changes = _said_sums(action, message, screen.search)
    if isinstance(action, ListingAction):
        changes["refs"] = _refs(action, message, screen, known)
    if isinstance(action, Wanted):
        _check_requirements(action, message, screen.search)
    elif isinstance(action, Sell):
        changes |= _said_sale(action, message)
    elif isinstance(action, Message):
        changes["draft"] = tuple(each for each in action.draft if _adds_nothing(each, message))
    elif isinstance(action, Offer) and not _adds_nothing(action.terms or "", message):
        changes["terms"] = None
    elif isinstance(action, Show) and action.question:
        changes["question"] = snap(action.question, message) or action.question
        if not _adds_nothing(changes["question"], message):
            raise ValueError("the reply has a question that is not in the message")
    if off := getattr(action, "off", None):
        changes["off"] = snap(off, message) if _adds_nothing(off, message) else None
    return action.model_copy(update=changes)


def _sums(action: Action) -> dict[str, Decimal]:
    return {name: value for name, value in action if isinstance(value, Decimal)}


def _said_sums(action: Action, message: str, last: Wanted | None) -> dict[str, Any]:
    """A form is left without a sum that nobody typed. A search cannot be left without a budget."""
    changes: dict[str, Any] = {}
    around = {with_leeway(number.value): number.value for number in find_numbers(message)}
    for name, value in _sums(action).items():
        try:
            is_said = said_sum(value, message, settings.PARLEY_CURRENCY) is not None
            if not is_said and name == "max_price" and value in around:
                is_said = said_sum(around[value], message, settings.PARLEY_CURRENCY) is not None
        except ForeignSum as foreign:
            changes |= {name: None, "foreign": str(foreign)}
            continue
        if is_said or (not value and _FREE.search(message)):
            continue
        if not (value and isinstance(action, Wanted)):  # Some models write 0 for null.
            changes[name] = None
        elif value != getattr(last, name, None):
            raise ValueError("the reply has a budget that is not in the message")
    if isinstance(action, Wanted):
        low, high = (
            changes.get(name, getattr(action, name)) for name in ("min_price", "max_price")
        )
        if low is not None and high is not None and low > high:
            changes |= {"min_price": high, "max_price": low}
    return changes


def _check_requirements(action: Wanted, message: str, last: Wanted | None) -> None:
    earlier = (last.query, *last.required, *last.excluded, *last.near, *last.wishes) if last else ()
    said = " ".join((message, *earlier, HERE, "or"))
    for phrase in (*action.required, *action.excluded, *action.near, *action.wishes):
        if not _said_words(phrase, said):
            raise ValueError("the reply has a requirement that is not in the message")


def _adds_nothing(text: str, message: str) -> bool:
    """No number, link or address of the model's own, which a listing could have planted."""
    numbers = {number.value for number in find_numbers(text)}
    planted = any(
        found not in message for found in re.findall(r"\S*(?:://|\w[.@][a-z]{2})\S*\w", text)
    )
    return numbers <= {number.value for number in find_numbers(message)} and not planted


def _refs(action: ListingAction, message: str, screen: Screen, known: Set[int]) -> tuple[str, ...]:
    said = re.findall(r"#?\w+", message)
    typed = {listing_ref(word.replace("#", "L")) for word in said}
    # A bare number is a place on the screen, or a price in the message, before it is an id.
    numbers = {*said, *(str(place + 1) for place in range(len(screen.shown)))}
    refs: list[str] = []
    for ref in action.refs:
        ids = [] if ref.isdigit() and ref in numbers else _ids(ref)
        if not set(ids) <= {*known, *typed}:
            raise ValueError("the reply names a listing that the model was not shown")
        refs += [f"L{pk}" for pk in ids] or [ref]
    implied = (
        () if isinstance(action, Respond) else ("them" if isinstance(action, Compare) else "it",)
    )
    return tuple(dict.fromkeys(refs))[:MAX_COMPARED] or implied


def _ids(ref: str) -> list[int]:
    """Models dress an L-ref as `[L12]`, `<L12>`, `[12]`, `[L3, L4]` or `[L12] Oak desk`."""
    if _ONLY_IDS.fullmatch(ref):
        return [int(number) for number in re.findall(r"[0-9]+", ref)]
    return [int(number) for number in _BRACKETED_ID.findall(ref)]


def _said_sale(action: Sell, message: str) -> dict[str, Any]:
    notes = tuple(filter(None, (_said_words(note, message) for note in action.notes)))
    copied = ("title", "gains", "place")
    texts = {name: _said_words(getattr(action, name) or "", message) for name in copied}
    return texts | {"notes": notes}


def _said_words(text: str, message: str) -> str | None:
    """The text as the visitor typed it, or those of its words that they did."""
    said = {stem(word) for word in words(message)}
    kept = " ".join(part for part in text.split() if {stem(w) for w in words(part)} <= said)
    span = snap(text, message)
    if span and (kept != text or span.casefold() == text.casefold()):
        return span
    return kept if keywords(kept) else None


def _remark(remark: str, message: str) -> str:
    """Prices come from the database, so a remark may only repeat the visitor's own."""
    if len(remark) > MAX_REMARK_CHARACTERS or _NOT_FOR_VISITORS.search(remark):
        return ""
    prices = {amount.value for amount in find_amounts(remark) if amount.certain}
    return remark if prices <= {amount.value for amount in find_amounts(message)} else ""
