"""Results in the order that a comparative asks for: "newer", "lower mileage"."""

from collections.abc import Iterable

from django.template.defaultfilters import pluralize

from chat.acting.reply import Reply, titled
from chat.answering.quantities import is_measure, ranked
from market.listings.queries import listings_by_id
from market.search import Results

MOST_MEASURED = 48
"""Only so many of the best results are read for their figures. The others follow them."""


def ordered(
    reply: Reply, results: Results, wishes: Iterable[str], count: int
) -> tuple[str, list[int], str]:
    """The last wish that orders the results, so many ids in its order, and what to say of it."""
    for wish in reversed([wish for wish in wishes if is_measure(wish)]):
        listings = listings_by_id(results.ids(0, MOST_MEASURED))
        if len(figures := ranked(wish, listings)) < 2:
            continue
        silent = [listing for listing in listings if listing not in figures]
        best, figure = next(iter(figures.items()))
        said = f"For “{wish}”, {titled(best)} comes first: {figure.text}."
        if reply.screen.subject == "listing" and reply.screen.focus == (best.pk,):
            said = f"For “{wish}”, none beats the one that you have open: {figure.text}."
        if silent:
            said += f" {len(silent)} that {pluralize(silent, 'does,do')} not say"
            said += f" {pluralize(silent, 'comes,come')} last."
        ids = [listing.pk for listing in (*figures, *silent)]
        return wish, [*ids, *results.ids(MOST_MEASURED, count)][:count], said
    return "", results.ids(0, count), ""
