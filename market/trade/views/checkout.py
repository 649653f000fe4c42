from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from market.content.queries import policy_text
from market.core import form_drafts
from market.core.errors import Refused
from market.core.form_drafts import hands_back
from market.core.http import require_form_methods, signed_in_user, visiting_user
from market.core.money import parse_amount
from market.listings import access
from market.listings.models import Listing
from market.trade.access import own_open_order
from market.trade.forms import CheckoutForm
from market.trade.models import Order
from market.trade.services.checkout import Quote, Wording, changed_terms, place_order, quote_for
from market.trade.services.guards import obstacle
from market.trade.services.payment import instructions_of


@require_form_methods
@hands_back("note", "address")
def checkout(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.visible_listing(request, pk)
    if own := own_open_order(request, listing):
        if request.method == "POST":
            messages.info(request, "This item has one order, and these are its terms.")
        return redirect(own)
    if request.method != "POST":
        draft = form_drafts.requested_draft(request)
        prepared = {"delivery": request.GET.get("delivery")}
        return _page(request, listing, CheckoutForm(draft, initial=prepared))
    form = CheckoutForm(request.POST)
    if not request.user.is_authenticated and (form.is_valid() or "sign_in" in request.POST):
        messages.info(request, "Sign in or sign up to reserve this. We will bring you right back.")
        return form_drafts.sign_in_and_return(request, form.typed())
    if not form.is_valid():
        return _page(request, listing, form)
    try:
        order = place_order(
            listing=listing,
            buyer=signed_in_user(request),
            shown_price=form.cleaned_data["price"],
            shown_wording=form.wording(),
            shipping=form.shipping(),
            payment=Order.Payment(form.cleaned_data["payment"] or Order.Payment.CASH),
            note=form.cleaned_data["note"],
        )
    except Refused as refusal:
        listing = access.visible_listing(request, pk)
        return _page(request, listing, form, refusal=str(refusal))
    form_drafts.discard_draft(request)
    messages.success(request, "It is reserved for you.")
    return redirect(order)


def _page(
    request: HttpRequest, listing: Listing, form: CheckoutForm, refusal: str = ""
) -> HttpResponse:
    buyer = visiting_user(request)
    context = {"listing": listing, "form": form, "obstacle": obstacle(listing, buyer)}
    if not context["obstacle"]:
        quote = quote_for(listing, buyer)
        context |= {
            "quote": quote,
            "wording": Wording.of(listing),
            "shipped_total": quote.price + (listing.shipping_price or 0),
            "has_instructions": bool(instructions_of(listing.seller)),
            "notice": refusal or _changes(request, listing, quote, form),
            "payment_policy": policy_text("payment"),
        }
    return render(request, "trade/checkout.html", context, status=409 if refusal else 200)


def _changes(request: HttpRequest, listing: Listing, quote: Quote, form: CheckoutForm) -> str:
    if form.errors.keys() - {"address", "note"}:
        return "Please check the price and your choices, and confirm again."
    if form.is_bound:
        shown = form.cleaned_data["price"]
        return changed_terms(listing, quote, shown, form.shipping(), form.wording())
    with suppress(ValueError):
        # Only a rise: anyone can write a link that claims a fall.
        if (seen := parse_amount(request.GET.get("seen", ""))) < quote.price:
            return changed_terms(listing, quote, seen)
    return ""
