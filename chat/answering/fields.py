"""The field of a listing's category that a question asks for."""

from decimal import Decimal

from chat.answering.figures import Figure
from chat.language.words import keywords, stem, words
from market.core.units import unit_named
from market.listings.attributes.schema import Fact, Schema
from market.listings.models import Listing

_ASKING = set(keywords("big exact exactly fewest highest least lowest many most size total"))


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
