"""The pages that anyone can read."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from market.core.forms import ids_in
from market.listings import access, queries
from market.listings.attributes.schema import Schema
from market.listings.comparison import MAX_COMPARED
from market.listings.services import EDITABLE, count_view, moves_for
from market.rates.limits import requester

NEWEST_ON_HOME = 12
FEATURED_ON_HOME = 12
RELATED = 4


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "categories": queries.categories_with_counts(),
        "featured": queries.featured_for_sale()[:FEATURED_ON_HOME],
        "listings": queries.newest_for_sale()[:NEWEST_ON_HOME],
    }
    return render(request, "market/home.html", context)


@require_safe
def listing(request: HttpRequest, pk: int) -> HttpResponse:
    shown = access.visible_listing(request, pk)
    similar = queries.newest_for_sale().filter(category=shown.category).exclude(pk=pk)
    is_own = shown.seller_id == request.user.pk
    context = {
        "listing": shown,
        "facts": Schema.read().facts(shown),
        "is_own": is_own,
        "interest": is_own and queries.interest_in([shown]).get(pk),
        "editable": shown.status in EDITABLE,
        "moves": moves_for(shown),
        "related": similar[:RELATED] if shown.category else (),
    }
    return render(request, "market/listing.html", context)


@require_POST
def viewed(request: HttpRequest, pk: int) -> HttpResponse:
    """Sent by the page once it is open, so that crawlers do not count and no page waits."""
    shown = access.visible_listing(request, pk)
    if shown.seller_id != request.user.pk:
        count_view(listing=shown, viewer=requester(request))
    return HttpResponse(status=204)


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    """Its address names the listings, so it can be kept and sent on."""
    ids = ids_in(request.GET, "listing")
    found = queries.listings_by_id(ids)
    context = {
        "listings": found[:MAX_COMPARED],
        "left_out": len(found[MAX_COMPARED:]),
        "gone": len(ids) - len(found),
        "max_compared": MAX_COMPARED,
    }
    return render(request, "market/compare.html", context)
