"""A labelled span as a filter on one of a category's fields."""

from collections.abc import Iterable

from chat.language.words import keywords, stem, words
from market.core.units import unit_named
from market.listings.attributes.filters import Filter, is_range, readings, replaced
from market.listings.attributes.schema import Schema
from market.listings.models import Attribute
from market.search import Search, childs_age, is_implied, search_listings, search_with_facets


def with_filters(criteria: Search, wishes: Iterable[str]) -> tuple[Search, tuple[str, ...]]:
    """The search with each span that asks for a field's value as a filter, and the wishes left."""
    spans = dict.fromkeys((*criteria.required, *wishes))
    schema, left = Schema.read() if spans else Schema(), []
    for span in spans:
        others = criteria.but(required=tuple(each for each in criteria.required if each != span))
        if filters := _filters(span, others, schema):
            criteria = others.but(fields=replaced(criteria.fields, filters, schema))
        elif span not in criteria.required and (narrower := _narrowed(others, _title_for(span))):
            criteria = narrower
        elif is_range(span) or span not in criteria.required:
            # A bike "for a 5 year old" is a children's bike, if any is. A tablet need not be.
            is_childs = childs_age(span) is not None and not is_range(span)
            criteria = (_narrowed(others, "kids") if is_childs else None) or others
            left.append(span)
    return criteria, tuple(left)


def _title_for(wish: str) -> str:
    """The words with which a title would settle it, such as "2 person" or "Japanese"."""
    match keywords(wish):
        case [count, "peopl" | "person"] if not is_range(wish):
            return f"{count} person"
        case [_] if is_implied(word := words(wish)[-1]) and {"no", "not"}.isdisjoint(words(wish)):
            return word
    return ""


def _narrowed(criteria: Search, required: str) -> Search | None:
    """None unless some of the results meet the requirement, and some do not."""
    narrower = criteria.but(required=(*criteria.required, required))
    if required and 0 < search_listings(narrower).count < search_listings(criteria).count:
        return narrower
    return None


def _filters(span: str, criteria: Search, schema: Schema) -> list[Filter]:
    if not (options := readings(span, list(schema.attributes.values()))):
        return []
    things = Search(query=criteria.query, category=criteria.category)
    results, facets = search_with_facets(things)
    own = {each.key for each in schema.of_any(category.pk for category in facets.categories)}
    is_exact = options[0][0].operator == "="

    def is_meant(field: Attribute) -> bool:
        """Anything has a length: one monitor among the desks must not make theirs a screen's."""
        is_length = unit_named(field.unit).base == "cm"
        return not is_length or field in facets.fields or _names(f"{span} {things.query}", field)

    options = [each for each in options if is_meant(schema.attributes[each[0].key])]
    for filters in (each for each in options if each[0].key in own):
        found = search_listings(things.but(fields=tuple(map(str, filters))))
        if found.unstated_count == results.count:
            continue
        # As words, "128gb" also finds the listings whose text is too unclear to fill the field.
        if is_exact and (unstated := set(found.near_ids(0, found.unstated_count))):
            by_words = search_listings(things.but(required=(span,)))
            return filters if unstated.isdisjoint(by_words.ids(0, by_words.count)) else []
        return filters
    # With nothing in stock to go by, a range is still worth watching for.
    return options[0] if options and not (is_exact or results.count) else []


def without_filters(fields: Iterable[str], phrases: Iterable[str]) -> tuple[str, ...]:
    """Those left once the visitor has dropped "the mileage", "2014" or "manual"."""
    if not fields:
        return ()
    attributes = list(Schema.read().attributes.values())
    phrases = [phrase.removeprefix("not ") for phrase in phrases]
    meant = [each for phrase in phrases for found in readings(phrase, attributes) for each in found]
    keys = {each.key for each in attributes for phrase in phrases if _names(phrase, each)}
    choices = {each.key for each in attributes if each.choices}
    keys |= {each.key for each in meant} - choices
    return tuple(
        it for it in fields if (parsed := Filter.parse(it)).key not in keys and parsed not in meant
    )


def _names(phrase: str, attribute: Attribute) -> bool:
    return not set(map(stem, attribute.words)).isdisjoint(map(stem, words(phrase)))
