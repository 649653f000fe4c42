import json
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from django import template
from django.contrib.auth.models import User
from django.utils.html import escape
from django.utils.safestring import mark_safe

from market.core.money import format_price
from market.crawling.product import product_of
from market.listings import comparison
from market.listings.models import Listing
from market.notices.preferences import mailbox_of
from market.selling import expiry

register = template.Library()
register.simple_tag(mailbox_of)
register.filter(expiry.expiry_of)

_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "<>&"}


@register.filter
def price(amount: Decimal | str | None) -> str:
    return "No price yet" if amount is None else format_price(Decimal(amount))


@register.filter
def shipping(listing: Listing) -> str:
    return comparison.shipping_terms(listing)


@register.simple_tag
def renewals(seller: User) -> dict[str, object]:
    return {"count": expiry.renewable(seller).count(), "path": expiry.renewal_path(seller)}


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


@register.filter
def with_code(description: str) -> str:
    """OpenAPI's descriptions are Markdown, of which ours use only backticks."""
    return mark_safe(re.sub("`(.+?)`", r"<code>\1</code>", escape(description)))


@register.simple_tag(takes_context=True)
def product_data(context: template.RequestContext, listing: Listing) -> str:
    """A data block is not run, so the content security policy lets it be."""
    if not listing.is_public:
        return ""
    text = json.dumps(product_of(context.request, listing)).translate(_ESCAPES)
    return mark_safe(f'<script type="application/ld+json">{text}</script>')
