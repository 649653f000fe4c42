"""The store's side of the local prompt: the shared catalog, and one visitor's message."""

import hashlib

from django.conf import settings

from chat.local.commands import SLOTS
from chat.local.prompt import FEWEST_SHARED_WORDS, Catalog, Line, matching_listings, user_message
from chat.tiers import Question
from market.content.texts import site_texts
from market.look import Look
from market.money import format_price
from market.queries import category_names, for_sale
from market.search import singled_out


def read_catalog() -> Catalog:
    """Oldest first, so that a new listing changes only the prompt's tail."""
    rows = for_sale().order_by("id").values_list("id", "title", "price")
    lines = (Line(*row, format_price(row[2])) for row in rows[: settings.PARLEY_LOCAL_LISTINGS])
    return Catalog(tuple(category_names()), tuple(lines), **site_texts())


def catalog_digest(catalog: Catalog) -> str:
    return hashlib.sha256(repr(catalog).encode()).hexdigest()


def visitor_message(question: Question, fewest_words: int = FEWEST_SHARED_WORDS) -> str:
    hint: list[Line] = []
    if limit := settings.PARLEY_LOCAL_HINTS:
        found = singled_out(question.message, most=limit, fewest_words=fewest_words)
        lines = (Line(listing.pk, listing.title, listing.price, "") for listing in found)
        hint = matching_listings(question.message, lines, limit, fewest_words)
    return user_message(question.message, look_overrides(question.look), hint)


def look_overrides(look: Look) -> list[str]:
    """Names what was changed and leaves out the visitor's own words, which no command needs."""
    changed: dict[str, object] = {
        look.mode or "": look.mode,
        "background": look.background,
        "gradient": look.gradient,
        "accent": look.accent,
        "larger" if look.text_size > 0 else "smaller": look.text_size,
        **{slot: slot in look.texts for slot in SLOTS},
        **{f"no {section}": True for section in sorted(look.hidden)},
    }
    return [name for name, value in changed.items() if value]
