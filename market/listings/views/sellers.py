"""A seller's listings, as they see them and as everyone else does."""

from collections.abc import Iterable

from django.contrib.auth.decorators import login_required
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from market.core.http import page_of, signed_in_user
from market.listings import access, queries
from market.listings.models import Listing
from market.listings.services import EDITABLE, Move, moves_for

Status = Listing.Status

CARDS_PER_PAGE = 24
ROWS_ON_DASHBOARD = 5
SHELVES = {
    Status.ACTIVE: "For sale",
    Status.HELD: "Held",
    Status.RESERVED: "Reserved",
    Status.SOLD: "Sold",
    Status.DRAFT: "Drafts",
    Status.EXPIRED: "Expired",
    Status.WITHDRAWN: "Withdrawn",
    Status.REMOVED: "Removed",
}


@require_safe
@login_required
def dashboard(request: HttpRequest) -> HttpResponse:
    seller = signed_in_user(request)
    own = queries.listings_of(seller)
    counts = queries.status_counts(seller)
    bare = own.prefetch_related(None)
    drafts = list(bare.filter(status=Status.DRAFT)[:ROWS_ON_DASHBOARD])
    latest = list(bare.exclude(status=Status.DRAFT)[:ROWS_ON_DASHBOARD])
    prefetch_related_objects(drafts + latest, "photos")
    context = {"counts": counts, "drafts": _rows(drafts), "latest": _rows(latest)}
    return render(request, "market/dashboard.html", context)


@require_safe
@login_required
def my_listings(request: HttpRequest) -> HttpResponse:
    seller = signed_in_user(request)
    own, counts = queries.listings_of(seller), queries.status_counts(seller)
    if (status := request.GET.get("status", "")) in Status.values:
        own = own.filter(status=status)
    else:
        status = ""
    page = page_of(request, own)
    context = {
        "page": page,
        "rows": _rows(page),
        "status": status,
        "total": sum(counts.values()),
        "shelves": [
            (each.value, label, counts[each])
            for each, label in SHELVES.items()
            if counts[each] or each == status
        ],
    }
    return render(request, "market/my_listings.html", context)


@require_safe
def profile(request: HttpRequest, pk: int) -> HttpResponse:
    person = access.visible_person(request, pk)
    stock = queries.newest_for_sale().filter(seller=person)
    context = {
        "person": person,
        "page": page_of(request, stock, CARDS_PER_PAGE),
        "sold": queries.status_counts(person)[Status.SOLD],
    }
    return render(request, "market/profile.html", context)


def _rows(listings: Iterable[Listing]) -> list[tuple[Listing, bool, list[Move], object]]:
    interest = queries.interest_in(listing for listing in listings if not listing.is_draft)
    return [(it, it.status in EDITABLE, moves_for(it), interest.get(it.pk)) for it in listings]
