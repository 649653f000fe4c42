import json

from django import template
from django.utils.safestring import mark_safe

from market.crawling.product import product_of
from market.listings.models import Listing

register = template.Library()

_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "<>&"}


@register.simple_tag(takes_context=True)
def product_data(context: template.RequestContext, listing: Listing) -> str:
    """A data block is not run, so the content security policy lets it be."""
    if not listing.is_public:
        return ""
    text = json.dumps(product_of(context.request, listing)).translate(_ESCAPES)
    return mark_safe(f'<script type="application/ld+json">{text}</script>')
