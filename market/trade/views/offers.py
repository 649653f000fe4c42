"""The offer form, and a negotiation as its two sides see it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Case, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from market.core import form_drafts
from market.core.errors import AlreadyDone, Refused
from market.core.form_drafts import hands_back
from market.core.http import page_of, require_form_methods, signed_in_user, visiting_user
from market.core.text import one_line
from market.listings import access
from market.listings.models import Listing
from market.trade import queries
from market.trade.access import own_offer, own_open_order
from market.trade.forms import OfferForm
from market.trade.models import MAX_NOTE, Offer, Order, Role
from market.trade.services import offers
from market.trade.services.checkout import quote_for
from market.trade.services.guards import obstacle

HISTORY = 30


@require_form_methods
@hands_back("note")
def make(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.visible_listing(request, pk)
    if request.method != "POST":
        if own := own_open_order(request, listing):
            return redirect(own)
        form = OfferForm(initial=form_drafts.requested_draft(request) or _prefill(request))
        return _form_page(request, listing, form)
    form = OfferForm(request.POST)
    if not request.user.is_authenticated and (form.is_valid() or "sign_in" in request.POST):
        messages.info(request, "Sign in or sign up to send your offer. We will keep it for you.")
        return form_drafts.sign_in_and_return(request, form.typed())
    if not form.is_valid():
        return _form_page(request, listing, form)
    try:
        offer = offers.make_offer(
            listing=listing, buyer=signed_in_user(request), **form.cleaned_data
        )
    except Refused as refusal:
        listing = access.visible_listing(request, pk)
        form.add_error("amount", str(refusal))
        return _form_page(request, listing, form, status=409)
    form_drafts.discard_draft(request)
    messages.success(request, "Your offer is sent.")
    return redirect(offer)


@require_safe
@login_required
def offer_list(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    live_first = queries.latest_offers_of(user).order_by(
        Case(When(status__in=Offer.LIVE, then=0), default=1), "-id"
    )
    context = {
        "page": page_of(request, live_first),
        "waiting": set(queries.offers_waiting_for(user).values_list("pk", flat=True)),
    }
    return render(request, "trade/offers.html", context)


@require_form_methods
@form_drafts.keeps_form("amount", "note")
def negotiation(request: HttpRequest, pk: int) -> HttpResponse:
    """Shows the latest offer between the two. An answer goes to the offer that `pk` names."""
    offer, user = own_offer(request, pk), signed_in_user(request)
    if request.method != "POST":
        draft = form_drafts.requested_draft(request)
        kept = OfferForm(draft, label="Your price") if draft else None
        return _negotiation_page(request, offer, kept)
    answer = request.POST.get("answer", "")
    form = OfferForm(request.POST, label="Your price") if answer == "counter" else None
    if form and not form.is_valid():
        return _negotiation_page(request, offer, form)
    try:
        if form:
            offers.counter_offer(offer=offer, user=user, **form.cleaned_data)
        elif answer in offers.PLAIN_ANSWERS:
            offers.PLAIN_ANSWERS[answer](offer=offer, user=user)
        else:
            raise Http404
    except AlreadyDone:
        pass
    except Refused as refusal:
        return _negotiation_page(request, offer, form, refusal=str(refusal))
    else:
        done = f"The offer is {offer.get_status_display().lower()}."
        messages.success(request, "Your counter-offer is sent." if form else done)
    if answer == "accept" and user == offer.buyer:
        return redirect("trade:checkout", offer.listing_id)
    return redirect(offer)


def _prefill(request: HttpRequest) -> dict[str, str]:
    limits = {"amount": 40, "note": MAX_NOTE}
    return {name: one_line(request.GET.get(name, ""))[:most] for name, most in limits.items()}


def _form_page(
    request: HttpRequest, listing: Listing, form: OfferForm, status: int = 200
) -> HttpResponse:
    buyer = visiting_user(request)
    context = {
        "listing": listing,
        "form": form,
        "obstacle": obstacle(listing, buyer),
        "earlier": queries.live_offer(listing, buyer),
        "days": offers.TIME_TO_ANSWER.days,
    }
    return render(request, "trade/offer_form.html", context, status=status)


def _negotiation_page(
    request: HttpRequest, offer: Offer, form: OfferForm | None = None, refusal: str = ""
) -> HttpResponse:
    listing, role = offer.listing, offers.role_in(offer, signed_in_user(request))
    history = list(listing.offers.filter(buyer=offer.buyer).order_by("-id")[:HISTORY])
    latest = history[0]
    offers.mark_seen(offer=latest, role=role)
    context = {
        "listing": listing,
        "offer": latest,
        "history": history[::-1],
        "role": role,
        "buying": role == Role.BUYER,
        "other": listing.seller if role == Role.BUYER else offer.buyer,
        "answers": offers.answers_for(latest, role),
        "obstacle": obstacle(listing, offer.buyer),
        "quote": quote_for(listing, offer.buyer),
        "order": Order.objects.filter(offer=latest).first(),
        "form": form or OfferForm(initial=_prefill(request), label="Your price"),
        "refusal": refusal,
    }
    return render(request, "trade/negotiation.html", context, status=409 if refusal else 200)
