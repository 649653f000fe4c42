"""The pages that anyone can read."""

from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from market import access, queries
from market.content.models import Policy
from market.content.policies import policy_text
from market.forms import BrowseForm
from market.models import Category
from market.search import search_listings
from market.services.listings import EDITABLE, moves_for

PAGE_SIZE = 24
NEWEST_ON_HOME = 12
RELATED = 4


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "categories": queries.categories_with_counts(),
        "listings": queries.newest_for_sale()[:NEWEST_ON_HOME],
    }
    return render(request, "market/home.html", context)


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    form = BrowseForm(request.GET)
    context: dict[str, Any] = {"form": form, "categories": queries.stocked_categories()}
    if not form.is_valid():
        return render(request, "market/browse.html", context, status=400)
    filters = form.cleaned_data
    results = search_listings(
        query=filters["q"],
        min_price=filters["min_price"],
        max_price=filters["max_price"],
        category=filters["category"],
        sort=filters["sort"] or None,
    )
    page = Paginator(range(results.count), PAGE_SIZE).get_page(request.GET.get("page"))
    ids = results.ids((page.number - 1) * PAGE_SIZE, PAGE_SIZE)
    context |= {
        "page": page,
        "listings": queries.listings_by_id(ids),
        "query": filters["q"],
        "category": _named(context["categories"], filters["category"]),
        "filtered": any(value not in (None, "") for value in filters.values()),
    }
    return render(request, "market/browse.html", context)


@require_safe
def listing(request: HttpRequest, pk: int) -> HttpResponse:
    shown = access.visible_listing(request, pk)
    similar = queries.newest_for_sale().filter(category=shown.category).exclude(pk=pk)
    context = {
        "listing": shown,
        "is_own": shown.seller_id == request.user.pk,
        "editable": shown.status in EDITABLE,
        "moves": moves_for(shown),
        "related": similar[:RELATED] if shown.category else (),
    }
    return render(request, "market/listing.html", context)


@require_safe
def how_it_works(request: HttpRequest) -> HttpResponse:
    topics = [(topic, policy_text(topic)) for topic in Policy.Topic]
    return render(request, "market/help.html", {"topics": topics})


def _named(categories: Iterable[Category], name: str) -> Category | None:
    wanted = name.casefold()
    return next((c for c in categories if wanted in (c.slug, c.name.casefold())), None)
