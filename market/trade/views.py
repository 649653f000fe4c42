"""Checkout, and orders as their buyer and seller see them."""

from decimal import Decimal

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from market import access, drafts
from market.content.policies import policy_text
from market.errors import Refused
from market.models import Listing
from market.trade import orders
from market.trade.access import own_open_order, own_order
from market.trade.forms import CheckoutForm, NoteForm
from market.trade.queries import orders_of

PAGE_SIZE = 25


def checkout(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.visible_listing(request, pk)
    if own := own_open_order(request, listing):
        return redirect(own)
    if request.method != "POST":
        return _fresh_checkout_page(request, listing)
    form = CheckoutForm(request.POST)
    if not form.is_valid():
        return _checkout_page(request, listing, form)
    price, note = form.cleaned_data["price"], form.cleaned_data["note"]
    if not request.user.is_authenticated:
        messages.info(request, "Sign in or sign up to reserve this. We will bring you right back.")
        return drafts.sign_in_and_return(request, {"price": f"{price:.2f}", "note": note})
    try:
        order = orders.place_order(
            listing=listing, buyer=request.user, shown_price=price, note=note
        )
    except Refused as refusal:
        listing.refresh_from_db()
        return _checkout_page(request, listing, form, notice=str(refusal), status=409)
    drafts.discard_draft(request)
    messages.success(request, "It is reserved for you. You pay when you pick it up.")
    return redirect(order)


@require_safe
@login_required
def order_list(request: HttpRequest) -> HttpResponse:
    open_first = orders_of(access.signed_in_user(request)).order_by(
        F("closed_at").desc(nulls_first=True), "-id"
    )
    page = Paginator(open_first, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "trade/orders.html", {"page": page})


@login_required
def order(request: HttpRequest, pk: int) -> HttpResponse:
    shown = own_order(request, pk)
    role = orders.role_of(access.signed_in_user(request), shown)
    form = NoteForm(initial={"note": getattr(shown, f"{role}_note")})
    if request.method == "POST" and (form := NoteForm(request.POST)).is_valid():
        try:
            orders.leave_note(order=shown, role=role, note=form.cleaned_data["note"])
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, "Your note is saved.")
        return redirect(shown)
    context = {
        "order": shown,
        "buying": role is orders.Role.BUYER,
        "form": form,
        "transitions": orders.transitions_for(shown, role),
    }
    return render(request, "trade/order.html", context)


@require_POST
def advance(request: HttpRequest, pk: int) -> HttpResponse:
    shown = own_order(request, pk)
    if (transition := orders.TRANSITIONS.get(request.POST.get("transition", ""))) is None:
        raise Http404
    role = orders.role_of(access.signed_in_user(request), shown)
    try:
        orders.advance_order(order=shown, transition=transition, role=role)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"The order is {transition.target.label.lower()}.")
    return redirect(shown)


def _fresh_checkout_page(request: HttpRequest, listing: Listing) -> HttpResponse:
    draft = drafts.requested_draft(request)
    notice = ""
    if draft and listing.is_for_sale and Decimal(draft["price"]) != listing.price:
        notice = orders.price_change_notice(Decimal(draft["price"]), listing.price)
    return _checkout_page(request, listing, CheckoutForm(initial=draft), notice=notice)


def _checkout_page(
    request: HttpRequest, listing: Listing, form: CheckoutForm, notice: str = "", status: int = 200
) -> HttpResponse:
    context = {
        "listing": listing,
        "shown_price": f"{listing.price:.2f}",
        "is_own": listing.seller_id == request.user.pk,
        "form": form,
        "notice": notice,
        "payment": policy_text("payment"),
    }
    return render(request, "trade/checkout.html", context, status=status)
