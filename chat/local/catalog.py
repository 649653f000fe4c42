"""The store's side of the local prompt: the shared catalog, and one visitor's message."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

from django.conf import settings

from chat.actions import Search
from chat.local.prompt import (
    FEWEST_SHARED_WORDS,
    Catalog,
    Line,
    context_line,
    matching_listings,
    user_message,
)
from chat.tiers import Question
from market.content.queries import site_texts
from market.core.money import format_price
from market.listings.attributes.filters import Filter
from market.listings.models import Listing
from market.listings.queries import category_names, for_sale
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
    return user_message(question.message, _context(question), hint)


def _context(question: Question) -> str:
    screen = question.screen
    match screen.subject:
        case "listing":
            if listing := _public(screen.focus):
                is_own = listing.seller_id == question.user
                line = _listing_line("own listing" if is_own else "listing", listing)
                # The winner of "which is lightest?" was not their choice, so the search goes on.
                if screen.search and screen.asked and screen.asked.rank and not is_own:
                    return f"{_search_line(screen.search)}\n{line}"
                return line
        case "search" if search := screen.search:
            line = _search_line(search)
            # With one card, "petrol?" or "150 cash" is about it. If a budget left only that one,
            # "I can stretch to 150" is not.
            is_sole = len(screen.shown) == 1 and search.max_price is None
            if is_sole and (card := _public(screen.shown)) and card.seller_id != question.user:
                return f"{line}\n{_listing_line('listing', card)}"
            return line
        case "sale" if screen.sale:
            return context_line("sale", screen.sale.title or "")
        case "comparison" | "choice" | "look":
            return context_line(screen.subject)
    return ""


def _public(ids: tuple[int, ...]) -> Listing | None:
    listing = Listing.objects.filter(pk__in=ids[:1]).first()
    return listing if listing and listing.is_public else None


def _search_line(search: Search) -> str:
    thing = search.query or search.category or ""
    excluded = (f"not {word}" for word in search.excluded)
    words = (thing, *_chosen_values(search.fields), *search.required, *excluded)
    return context_line("search", ", ".join(filter(None, words)))


def _listing_line(subject: str, listing: Listing) -> str:
    return context_line(subject, listing.title, format_price(listing.price))


def _chosen_values(fields: Iterable[str]) -> list[str]:
    """As words, such as "Honda or Kia", so that the model can drop them."""
    values = defaultdict[str, list[str]](list)
    for each in map(Filter.parse, fields):
        if each.operator == "=":
            values[each.key].append(each.text)
    return [" or ".join(texts) for texts in values.values()]
