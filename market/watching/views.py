"""Favourites, saved searches and their alerts."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from market.browsing import browse_url, parameters_of, parts_of
from market.browsing.forms import BrowseForm
from market.core import form_drafts
from market.core.errors import Refused
from market.core.http import go_back, page_of, require_form_methods, signed_in_user
from market.listings.access import visible_listing
from market.listings.places import distance_unit
from market.notices.models import Kind
from market.notices.preferences import mailbox_of, wanted_kinds
from market.search import search_listings
from market.watching import queries, services
from market.watching.models import SavedSearch
from market.watching.searches import lasting

PAGE_SIZE = 24
EDITABLE = ("q", "min_price", "max_price", "near", "radius_km")


@require_safe
@login_required
def favourites(request: HttpRequest) -> HttpResponse:
    kept = queries.favourites_of(signed_in_user(request))
    page = page_of(request, kept, PAGE_SIZE)
    return render(request, "watching/favourites.html", {"page": page})


@require_form_methods
def favourite(request: HttpRequest, pk: int) -> HttpResponse:
    listing = visible_listing(request, pk)
    if request.method == "POST" and not request.user.is_authenticated:
        messages.info(request, "Sign in or sign up, and we will add it to your favourites.")
        return form_drafts.sign_in_and_return(request, {})
    if _is_pressed(request):
        try:
            services.add_favourite(user=signed_in_user(request), listing=listing)
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            done = "Added to your favourites. We will tell you if its price drops."
            messages.success(request, done)
    return go_back(request, listing.get_absolute_url())


@require_form_methods
def unfavourite(request: HttpRequest, pk: int) -> HttpResponse:
    listing = visible_listing(request, pk)
    if request.method == "POST" and not request.user.is_authenticated:
        return form_drafts.sign_in_and_return(request, {})
    if _is_pressed(request):
        services.remove_favourite(user=signed_in_user(request), listing=listing)
        messages.success(request, "Removed from your favourites.")
    return go_back(request, listing.get_absolute_url())


@require_safe
@login_required
def searches(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    context = {
        "searches": queries.searches_of(user),
        "mailbox": mailbox_of(user),
        "is_mailed": Kind.ALERTS in wanted_kinds(user),
    }
    return render(request, "watching/searches.html", context)


@require_form_methods
def save_search(request: HttpRequest) -> HttpResponse:
    asked = request.POST if request.method == "POST" else form_drafts.take_draft(request)
    if asked is None and "draft" in request.GET:
        return redirect("watching:searches")
    form = BrowseForm(request.GET if asked is None else asked)
    context: dict[str, Any] = {"form": form, "editable": EDITABLE}
    if form.is_valid():
        try:
            lasting(form.search())
        except Refused as refusal:
            # Not add_error(), after which the field would come back empty.
            form.errors["near"] = form.error_class([str(refusal)])
    search = form.search()
    if not form.errors and asked is not None:
        if not request.user.is_authenticated:
            messages.info(request, "Sign in or sign up, and we will save this search.")
            return form_drafts.sign_in_and_return(request, parameters_of(search))
        try:
            saved = services.save_search(user=request.user, search=search)
        except Refused as refusal:
            context["notice"] = str(refusal)
        else:
            messages.success(request, f"You are watching: {saved.label}.")
            return redirect("watching:searches")
    in_fields = ("query", "price", "sort", *(("near",) if len(search.near) < 2 else ()))
    context["others"] = [part.label for part in parts_of(search) if part.name not in in_fields]
    context["radii"] = form.radii(distance_unit())
    if not form.errors:
        context["count"] = search_listings(search).count
        context["results_url"] = browse_url(search)
    status = 400 if form.errors else 409 if "notice" in context else 200
    return render(request, "watching/save_search.html", context, status=status)


@form_drafts.finishes_button(otherwise="watching:searches")
def delete_search(request: HttpRequest, pk: int) -> HttpResponse:
    search = _own_search(request, pk)
    services.delete_search(actor=signed_in_user(request), search=search)
    messages.success(request, f"You are no longer watching: {search.label}.")
    return redirect("watching:searches")


@require_safe
@login_required
def alerts(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    page = page_of(request, queries.alerts_of(user), PAGE_SIZE)
    if page:
        services.mark_seen(user=user, up_to=page[0].created_at)
    return render(request, "watching/alerts.html", {"page": page})


def _is_pressed(request: HttpRequest) -> bool:
    """Now, or before signing in."""
    return request.method == "POST" or form_drafts.take_draft(request) is not None


def _own_search(request: HttpRequest, pk: int) -> SavedSearch:
    return get_object_or_404(SavedSearch, user=signed_in_user(request), pk=pk)
