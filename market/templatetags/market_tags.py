from collections.abc import Mapping, Sequence
from decimal import Decimal

from django import template

from market.core.money import format_price
from market.listings import comparison
from market.listings.models import Listing

register = template.Library()


@register.filter
def price(amount: Decimal | str | None) -> str:
    return "No price yet" if amount is None else format_price(Decimal(amount))


@register.filter
def shipping(listing: Listing) -> str:
    return comparison.shipping_terms(listing)


@register.filter
def comparison_url(listings: Sequence[Listing]) -> str:
    return comparison.comparison_url(listing.pk for listing in listings)


@register.inclusion_tag("market/_comparison_table.html")
def comparison_table(
    listings: Sequence[Listing], *, brief: bool = False, numbers: Mapping[int, int] | None = None
) -> dict[str, object]:
    return {
        "columns": [(listing, (numbers or {}).get(listing.pk)) for listing in listings],
        "rows": comparison.comparison_rows(listings, brief=brief),
        "brief": brief,
        "removals": [(it, comparison_url([x for x in listings if x != it])) for it in listings],
    }
