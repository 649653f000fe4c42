"""What a search engine or a messaging app shows for a link."""

from dataclasses import dataclass

from django.utils.text import Truncator

from market.core.money import format_price
from market.core.text import one_line
from market.listings.models import Listing

MAX_DESCRIPTION = 200


@dataclass(frozen=True)
class Preview:
    title: str
    description: str
    path: str
    image: str = ""


def preview_of(listing: Listing) -> Preview:
    """Of a public listing."""
    title = f"{listing.title} · {format_price(listing.price)}"
    if not listing.is_for_sale:
        title += f" · {listing.get_status_display()}"
    facts = (listing.get_condition_display(), listing.pickup_place, listing.description)
    text = one_line(" · ".join(filter(None, facts))) or title
    cover = listing.cover
    return Preview(
        title=title,
        description=Truncator(text).chars(MAX_DESCRIPTION),
        path=listing.get_absolute_url(),
        # Messaging apps draw no SVG, which the demo's pictures are.
        image=cover.url if cover and cover.url.endswith(".jpg") else "",
    )
