"""The buttons beside a seller's own listing, and the pages that ask before a change."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from market.content.queries import settings_for
from market.core import form_drafts
from market.core.errors import Refused
from market.core.http import go_back, require_form_methods, signed_in_user
from market.core.money import format_price
from market.listings import access
from market.listings.forms import PriceForm
from market.listings.services import (
    EDITABLE,
    MOVES,
    RENEWAL,
    delete_draft,
    move_listing,
    obstacle,
    publish_draft,
    reprice_listing,
)
from market.selling.expiry import expiry_of
from market.trade.queries import live_offers


@form_drafts.finishes_button("move", otherwise="market:my_listings")
def move(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.own_listing(request, pk)
    name, was_for_sale = request.POST.get("move", ""), listing.is_for_sale
    try:
        if name == "publish":
            publish_draft(actor=signed_in_user(request), listing=listing)
        elif name in MOVES:
            move_listing(actor=signed_in_user(request), listing=listing, move=MOVES[name])
        else:
            raise Http404
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        is_renewal = name == "relist" and was_for_sale
        state = "renewed" if is_renewal else f"now {listing.get_status_display().lower()}"
        say = messages.warning if listing.is_held else messages.success
        say(request, f"“{listing.title}” is {state}.")
    return go_back(request, listing.get_absolute_url())


@login_required
@require_form_methods
def change(request: HttpRequest, pk: int) -> HttpResponse:
    """Asks before the `move` or the new `price` that its address names."""
    listing = access.own_listing(request, pk)
    form = PriceForm(initial={"price": request.GET.get("price", listing.price)})
    asked = MOVES.get(request.GET.get("move", ""))
    if request.method == "POST":
        form, asked = PriceForm(request.POST), None
    if asked == MOVES["relist"] and expiry_of(listing, settings_for(request)):
        asked = RENEWAL
    elif asked and listing.status == asked.target:
        return redirect(listing)
    try:
        if listing.status not in (asked.sources if asked else EDITABLE):
            raise Refused(obstacle(listing))
        if form.is_valid():
            reprice_listing(
                actor=signed_in_user(request), listing=listing, price=form.cleaned_data["price"]
            )
            messages.success(request, f"“{listing.title}” is now {format_price(listing.price)}.")
            return redirect(listing)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(listing)
    offers = live_offers().filter(listing=listing).count()
    context = {"listing": listing, "move": asked, "form": form, "offers": offers}
    return render(request, "market/change_listing.html", context)


@login_required
@require_form_methods
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.own_listing(request, pk)
    if request.method != "POST":
        if not listing.is_draft:
            return redirect(listing)
        return render(request, "market/delete_draft.html", {"listing": listing})
    try:
        delete_draft(actor=signed_in_user(request), listing=listing)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"The draft “{listing.title}” is deleted.")
    return redirect(f"{reverse('market:my_listings')}?status=draft")
