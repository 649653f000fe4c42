"""The fields of a category in the chat: a labelled span as a filter, and a value as an answer."""

from collections.abc import Iterable
from decimal import Decimal

from chat.acting.figures import Figure
from chat.language.words import keywords, stem, words
from market.core.units import unit_named
from market.listings.attributes.filters import Filter, is_range, readings, replaced
from market.listings.attributes.schema import Fact, Schema
from market.listings.models import Attribute, Listing
from market.search import Search, search_listings, search_with_facets

_ASKING = set(keywords("big exact exactly fewest highest least lowest many most size total"))


def with_filters(criteria: Search, wishes: Iterable[str]) -> tuple[Search, tuple[str, ...]]:
    """The search with each span that asks for a field's value as a filter, and the wishes left."""
    spans = dict.fromkeys((*criteria.required, *wishes))
    schema, left = Schema.read() if spans else Schema(), []
    for span in spans:
        others = criteria.but(required=tuple(each for each in criteria.required if each != span))
        if filters := _filters(span, others, schema):
            criteria = others.but(fields=replaced(criteria.fields, filters, schema))
        elif is_range(span) or span not in criteria.required:
            criteria = others
            left.append(span)
    return criteria, tuple(left)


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


def asked_fact(question: str, listing: Listing) -> tuple[Fact | None, bool]:
    """The field that a question names, and whether it asks for nothing else."""
    said = set(keywords(question))
    about = set(keywords(f"{listing.title} {listing.category or ''}")) | _ASKING
    fits = []
    for fact in Schema.read().facts(listing) if listing.category_id and question else ():
        names = set(map(stem, (*fact.attribute.words, *words(fact.attribute.choices))))
        # "Make" is a filler word, and a name only where nothing else is asked.
        named = names & (said or set(map(stem, words(question))))
        is_all = not said - names - about
        if named - about and (is_all or isinstance(fact.value, Decimal)):
            fits.append((is_all, len(named), fact))
    best = max(fits, key=lambda fit: fit[:2], default=None)
    return (best[2], best[0]) if best else (None, False)


def field_figure(measure: str, listing: Listing) -> Figure | None:
    """What the seller filled in for "mileage", in the units of the figures in a text."""
    fact, is_all = asked_fact(measure, listing)
    if not (fact and is_all and fact.is_given and isinstance(fact.value, Decimal)):
        return None
    unit = unit_named(fact.attribute.unit)
    return Figure(fact.value * unit.factor, unit.base, fact.attribute.key, fact.text, ())


def _names(phrase: str, attribute: Attribute) -> bool:
    return not set(map(stem, attribute.words)).isdisjoint(map(stem, words(phrase)))
