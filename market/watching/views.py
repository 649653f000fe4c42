"""Favourites, saved searches and their alerts."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from market.access import signed_in_user, visible_listing
from market.errors import Refused
from market.forms import BrowseForm
from market.methods import require_form_methods
from market.notices.models import Kind
from market.notices.preferences import mailbox_of, wanted_kinds
from market.paging import page_of
from market.returning import go_back
from market.watching import queries, saving
from market.watching.access import own_search
from market.watching.criteria import Criteria

PAGE_SIZE = 24
EDITABLE = ("q", "min_price", "max_price")


@require_safe
@login_required
def favourites(request: HttpRequest) -> HttpResponse:
    kept = queries.favourites_of(signed_in_user(request))
    page = page_of(request, kept, PAGE_SIZE)
    return render(request, "watching/favourites.html", {"page": page})


@require_POST
def favourite(request: HttpRequest, pk: int) -> HttpResponse:
    listing = visible_listing(request, pk)
    if not request.user.is_authenticated:
        messages.info(request, "Sign in or sign up to keep favourites.")
        return redirect_to_login(listing.get_absolute_url())
    try:
        saving.add_favourite(user=request.user, listing=listing)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, "Added to your favourites. We will tell you if its price drops.")
    return go_back(request, listing.get_absolute_url())


@require_POST
def unfavourite(request: HttpRequest, pk: int) -> HttpResponse:
    listing = visible_listing(request, pk)
    if not request.user.is_authenticated:
        return redirect_to_login(listing.get_absolute_url())
    saving.remove_favourite(user=request.user, listing=listing)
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
    form = BrowseForm(request.POST if request.method == "POST" else request.GET)
    context: dict[str, Any] = {"form": form, "editable": EDITABLE}
    criteria = Criteria.of(form) if form.is_valid() else None
    if criteria and request.method == "POST":
        if not request.user.is_authenticated:
            messages.info(request, "Sign in or sign up to get alerts. We will bring you back.")
            return redirect_to_login(reverse("watching:save_search", query=criteria.filters))
        try:
            search = saving.save_search(user=request.user, criteria=criteria)
        except Refused as refusal:
            context["notice"] = str(refusal)
        else:
            messages.success(request, f"You are watching: {search.label}.")
            return redirect("watching:searches")
    fixed = {name: value for name, value in form.cleaned_data.items() if name not in EDITABLE}
    fixed.pop("sort", None)
    context["fixed"] = Criteria(**fixed)
    if criteria:
        context["count"] = criteria.search().count
        context["results_url"] = reverse("market:browse", query=criteria.filters)
    status = 400 if form.errors else 409 if "notice" in context else 200
    return render(request, "watching/save_search.html", context, status=status)


@require_POST
def delete_search(request: HttpRequest, pk: int) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(reverse("watching:searches"))
    search = own_search(request, pk)
    saving.delete_search(search=search)
    messages.success(request, f"You are no longer watching: {search.label}.")
    return redirect("watching:searches")


@require_safe
@login_required
def alerts(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    page = page_of(request, queries.alerts_of(user), PAGE_SIZE)
    if page:
        saving.mark_seen(user=user, up_to=page[0].created_at)
    return render(request, "watching/alerts.html", {"page": page})
