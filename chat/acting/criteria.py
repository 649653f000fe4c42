"""From a search action to what is searched for, given the search before it, and back."""

import re
from decimal import Decimal
from statistics import median
from typing import Any

from chat.acting.attributes import without_filters
from chat.actions import Search
from chat.actions.finding import Wanted
from chat.actions.state import Screen
from chat.language.quantities import on_the_scale_of
from chat.language.words import with_ors
from market.listings.places import respelt
from market.listings.queries import listings_by_id
from market.search import OR_BETTER, thing_named
from market.search import Search as Criteria

_FILTERS = {
    "price": ("min_price", "max_price"),
    "place": ("near", "radius_km", "place"),
    "condition": ("condition",),
    "shipping": ("ships",),
}


def as_criteria(action: Wanted) -> Criteria:
    """Nobody who asks for good condition would turn down what is like new."""
    fields = action.model_dump(include=set(Criteria.model_fields), exclude_none=True)
    if (at_least := f"{action.condition}_or_better") in OR_BETTER:
        fields["condition"] = at_least
    return Criteria(**fields)


def as_action(criteria: Criteria) -> Search:
    return Search(**fields_of(criteria))


def fields_of(criteria: Criteria) -> dict[str, Any]:
    grade = criteria.condition.removesuffix("_or_better")
    return criteria.but(condition=grade).model_dump(exclude_defaults=True)


def criteria_after(asked: Search, screen: Screen) -> Criteria:
    """The search to run. What is new replaces whatever of the last one contradicts it."""
    new = as_criteria(asked).but(
        near=tuple(map(respelt, asked.near)),
        required=tuple(map(with_ors, asked.required)),
        excluded=tuple(map(with_ors, asked.excluded)),
    )
    if not (asked.refine or asked.same):
        return new
    last = _last(screen)
    if asked.same:
        last = last.but(query="", category="", fields=(), required=(), excluded=())
    if new.max_price and asked.refine:
        prices = [listing.price for listing in listings_by_id(screen.shown)] or [Decimal(0)]
        new = new.but(max_price=on_the_scale_of(last.max_price or median(prices), new.max_price))
    dropped = [word for word in asked.drop if word not in _FILTERS]
    if asked.also:
        new, dropped = _widened(new, last, dropped)
    fields: dict[str, Any] = last.model_dump(exclude_defaults=True)
    for name in (name for word in asked.drop for name in _FILTERS.get(word, ())):
        fields.pop(name, None)
    if new.near:
        fields.pop("place", None)
        fields.pop("radius_km", None)
    if new.max_price is not None and (last.min_price or 0) >= new.max_price:
        fields.pop("min_price", None)
    if new.min_price and last.max_price is not None and last.max_price <= new.min_price:
        fields.pop("max_price", None)
    options = (option for each in new.required for option in re.split("(?i) or ", each))
    gone, wanted = [*dropped, *new.excluded], [*dropped, *new.required, *options]
    query = [*new.query.split(), *_without(last.query, gone).split()]
    if last.query and not (query or last.category):
        # After "Toyotas" and "any make", only the cards still say what the thing is.
        kinds = {listing.category for listing in listings_by_id(screen.shown)}
        if len(kinds) == 1 and (kind := kinds.pop()):
            fields["category"] = kind.slug
    fields |= new.model_dump(exclude_defaults=True)
    return Criteria(**fields).but(
        query=" ".join(dict.fromkeys(query)),
        fields=without_filters(last.fields, gone),
        required=distinct(*(_without(each, gone) for each in last.required), *new.required),
        excluded=distinct(*(_without(each, wanted) for each in last.excluded), *new.excluded),
    )


def _widened(new: Criteria, last: Criteria, dropped: list[str]) -> tuple[Criteria, list[str]]:
    """What was to be replaced becomes an alternative, with any that it had already."""
    if new.near and last.near:
        radius = new.radius_km if last.radius_km == 0 else last.radius_km
        new = new.but(near=distinct(*last.near, *new.near), radius_km=radius)
    if new.required and dropped:
        lists = [each for each in last.required if " or " in each]
        dropped = [next((e for e in lists if _without(e, [word]) != e), word) for word in dropped]
        either = " or ".join(distinct(*dropped, new.required[0]))
        new = new.but(required=(either, *new.required[1:]))
    return new, dropped


def _last(screen: Screen) -> Criteria:
    """On a listing's page, "anything cheaper?" needs no earlier search."""
    if screen.search:
        return as_criteria(screen.search)
    for listing in listings_by_id(screen.focus[:1]):
        category = listing.category
        if (thing := thing_named(listing.title, category.name if category else "")) or not category:
            return Criteria(query=thing)
        return Criteria(query=thing_named(category.name), category=category.slug)
    return Criteria()


def _without(text: str, phrases: list[str]) -> str:
    for phrase in phrases:
        bare = re.escape(phrase.removeprefix("not "))
        text = re.sub(rf"(?i)(?<!\S)(?:or {bare}|{bare} or|{bare})(?!\S)", " ", text)
    return " ".join(text.split())


def distinct(*phrases: str) -> tuple[str, ...]:
    return tuple({phrase.casefold(): phrase for phrase in phrases if phrase}.values())
