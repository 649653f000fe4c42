"""The hosted prompt. What changes least stands first, for the services that cache a prefix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.conf import settings

from chat.actions import Search, Sell
from chat.hosted.instructions import INSTRUCTIONS
from chat.language.markers import quoted
from chat.tiers import Question
from market.content.queries import site_texts
from market.core.money import format_price
from market.listings.models import Listing
from market.listings.queries import category_names, for_sale, listings_by_id
from market.look import Look
from market.search import word_matches

MAX_CATEGORIES = 40
MAX_MATCHES = 10
MAX_CATALOG = 20
MAX_ON_SCREEN = 12
MAX_EXCHANGES = 6
DESCRIPTION_CHARACTERS = 160
FOCUS_CHARACTERS = 600
HISTORY_CHARACTERS = 300

Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Prompt:
    messages: Messages
    listings: frozenset[int]
    """Those that the model has been shown, and so may name."""


def hosted_prompt(question: Question) -> Prompt:
    screen = question.screen
    shown = listings_by_id(screen.shown[:MAX_ON_SCREEN])
    focus = listings_by_id(screen.focus[:MAX_ON_SCREEN])
    catalog = _relevant(question.message, besides={each.pk for each in (*shown, *focus)})
    cards = (f"{screen.shown.index(each.pk) + 1}. {_line(each)}" for each in shown)
    history = (
        f"visitor {quoted(each.message[:HISTORY_CHARACTERS])}\n"
        f"site did: {', '.join(each.done) or 'none'}"
        for each in question.history[-MAX_EXCHANGES:]
    )
    waiting = [f"{action.type} L{pk}" for pk, action in screen.waiting]
    parts = (
        f"CURRENCY: {settings.PARLEY_CURRENCY}",
        f"PAGE TEXT: {', '.join(f'{slot} {quoted(text)}' for slot, text in site_texts().items())}",
        f"CATEGORIES: {', '.join(map(quoted, category_names()[:MAX_CATEGORIES])) or 'none'}",
        _section("CATALOG", map(_line, catalog)),
        f"LOOK: {_look(question.look)}",
        _section("SCREEN", cards),
        _section("FOCUS", (_focused(each, question.user) for each in focus)),
        f"LAST SEARCH: {_fields(screen.search) if screen.search else 'none'}",
        f"SELLING: {_fields(screen.sale) if screen.sale else 'none'}",
        _section("WAITING", [screen.proposed.type] if screen.proposed else waiting),
        _section("HISTORY", history),
        f"VISITOR: {quoted(question.message)}",
    )
    return Prompt(
        [
            {"role": "system", "content": INSTRUCTIONS},
            {"role": "user", "content": "\n".join(parts)},
        ],
        frozenset(each.pk for each in (*catalog, *shown, *focus)).union(dict(screen.waiting)),
    )


def with_results(prompt: Prompt, search: Search, count: int, results: Sequence[Listing]) -> Prompt:
    """The second round: the same prompt, and then what the model's search found."""
    system, user = prompt.messages
    parts = (
        user["content"],
        f"YOU SEARCHED FOR: {_fields(search)}",
        _section(f"RESULTS ({len(results)} of {count})", map(_line, results)),
        "Now give your final reply to the VISITOR, with every action that it needs. "
        "Include the search if they should see these cards.",
    )
    return Prompt(
        [system, user | {"content": "\n".join(parts)}],
        prompt.listings | {each.pk for each in results},
    )


def _relevant(message: str, besides: set[int]) -> list[Listing]:
    """Listings that share a word with the message, and then the newest."""
    matches = [each.pk for each in word_matches(message, MAX_MATCHES)]
    newest = for_sale().order_by("-published_at", "-id").values_list("pk", flat=True)[:MAX_CATALOG]
    ids = [pk for pk in dict.fromkeys((*matches, *newest)) if pk not in besides]
    return listings_by_id(ids[:MAX_CATALOG])


def _section(name: str, lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    return f"{name}:\n{text}" if text else f"{name}: none"


def _line(listing: Listing, characters: int = DESCRIPTION_CHARACTERS) -> str:
    parts = (
        f"L{listing.pk} {quoted(listing.title)} {format_price(listing.price)}",
        "" if listing.is_for_sale else listing.status,
        f"condition {listing.condition}" if listing.condition else "",
        f"at {quoted(listing.town)}" if listing.town else "",
        f"in {quoted(listing.category.name)}" if listing.category else "",
        quoted(listing.description[:characters]) if listing.description else "",
    )
    return ", ".join(filter(None, parts))


def _focused(listing: Listing, user: int | None) -> str:
    return _line(listing, FOCUS_CHARACTERS) + ", their OWN" * (listing.seller_id == user)


def _look(look: Look) -> str:
    parts = (
        f"mode {look.mode}" if look.mode else "",
        f"background {look.background}" if look.background else "",
        f"gradient {' to '.join(look.gradient)}" if look.gradient else "",
        f"accent {look.accent}" if look.accent else "",
        f"text size {look.text_size:+}" if look.text_size else "",
        *(f"{slot} {quoted(text)}" for slot, text in sorted(look.texts.items())),
        *(f"{section} hidden" for section in sorted(look.hidden)),
    )
    return ", ".join(filter(None, parts)) or "default"


def _fields(action: Search | Sell) -> str:
    def written(value: object) -> str:
        if isinstance(value, tuple):
            return " ".join(map(quoted, value))
        return quoted(value) if isinstance(value, str) else str(value)

    # Notes hold whatever has been typed into the form's description, which is not public yet.
    given = action.model_dump(exclude_defaults=True, exclude={"url", "notes"})
    return ", ".join(f"{name} {written(value)}" for name, value in given.items()) or "empty"
