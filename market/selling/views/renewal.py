"""Renewing listings, from the link in a reminder or from the dashboard."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from market.content.queries import settings_for
from market.core.errors import Refused
from market.core.forms import ids_in
from market.core.http import page_of, require_form_methods
from market.listings.models import Listing
from market.selling import expiry


@never_cache
@require_form_methods
def renew(request: HttpRequest, token: str) -> HttpResponse:
    """The token is the proof. Mail scanners follow every link, so a GET only asks."""
    if (seller := expiry.seller_for(token)) is None:
        return render(request, "market/renew.html", status=404)
    listings = expiry.renewable(seller)
    if request.method != "POST":
        page, site = page_of(request, listings), settings_for(request)
        rows = [(listing, expiry.expiry_of(listing, site)) for listing in page]
        return render(request, "market/renew.html", {"page": page, "rows": rows})
    if "listing" in request.POST:
        listings = listings.filter(pk__in=ids_in(request.POST, "listing"))
    try:
        outcomes = expiry.renew(seller=seller, listings=listings)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        if count := outcomes[Listing.Status.ACTIVE]:
            messages.success(request, f"{_so_many_are(count)} renewed.")
        if count := outcomes[Listing.Status.HELD]:
            messages.warning(request, f"{_so_many_are(count)} held for review. See My listings.")
    return redirect(request.path)


def _so_many_are(count: int) -> str:
    return f"{count:,} listing{pluralize(count, ' is,s are')}"
