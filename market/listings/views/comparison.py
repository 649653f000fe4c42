"""The comparison page. Its address names the listings, so it can be kept and sent on."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from market.core.forms import ids_in
from market.listings import queries
from market.listings.comparison import MAX_COMPARED


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    ids = ids_in(request.GET, "listing")
    found = queries.listings_by_id(ids)
    context = {
        "listings": found[:MAX_COMPARED],
        "left_out": len(found[MAX_COMPARED:]),
        "gone": len(ids) - len(found),
        "max_compared": MAX_COMPARED,
    }
    return render(request, "market/compare.html", context)
