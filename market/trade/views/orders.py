"""Orders as their buyer and seller see them. Every form on the page posts back to it."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from market.core.errors import AlreadyDone, Refused
from market.core.form_drafts import keeps_form, requested_draft
from market.core.http import page_of, require_form_methods, signed_in_user
from market.trade import queries
from market.trade.access import own_order
from market.trade.forms import NoteForm, ReviewForm
from market.trade.models import Order, Role
from market.trade.services import orders, reviews
from market.trade.services.payment import instructions_for
from market.trade.transitions import transitions_for

SIDES = {"buying": "buyer", "selling": "seller"}
FORMS: dict[str, type[forms.Form]] = {
    "note": NoteForm,
    "cancel": NoteForm,
    "dispute": NoteForm,
    "review": ReviewForm,
}


@require_safe
@login_required
def order_list(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    found = queries.orders_of(user).order_by(F("closed_at").desc(nulls_first=True), "-id")
    if (side := request.GET.get("side", "")) in SIDES:
        found = found.filter(**{SIDES[side]: user})
    context = {
        "page": page_of(request, found),
        "side": side if side in SIDES else "",
        "waiting": set(queries.orders_waiting_for(user).values_list("pk", flat=True)),
        "news": set(queries.orders_with_news_for(user).values_list("pk", flat=True)),
    }
    return render(request, "trade/orders.html", context)


@require_form_methods
@keeps_form("step", "note", "rating", "text")
def order(request: HttpRequest, pk: int) -> HttpResponse:
    shown, user = own_order(request, pk), signed_in_user(request)
    typed = request.POST if request.method == "POST" else requested_draft(request)
    if typed is None:
        return _page(request, shown)
    step = typed.get("step", "")
    form = _form(step, typed) if step in FORMS else NoteForm(typed)
    if request.method != "POST" or not form.is_valid():
        return _page(request, shown, step, form)
    try:
        messages.success(request, _carry_out(shown, user, step, form))
    except AlreadyDone:
        pass
    except Refused as refusal:
        return _page(request, shown, step, form, refusal=str(refusal))
    return redirect(shown)


def _carry_out(order: Order, user: User, step: str, form: forms.Form) -> str:
    if step == "review":
        reviews.write_review(order=order, author=user, **form.cleaned_data)
        return "Thank you for your review."
    if step == "note":
        orders.add_note(order=order, user=user, **form.cleaned_data)
        return "Your note is added."
    orders.advance_order(order=order, user=user, step=step, **form.cleaned_data)
    return f"The order is {order.get_status_display().lower()}."


def _form(step: str, data: Mapping[str, Any] | None = None) -> forms.Form:
    return FORMS[step](data, auto_id=f"{step}-%s")


def _page(
    request: HttpRequest,
    order: Order,
    step: str = "",
    posted: forms.Form | None = None,
    refusal: str = "",
) -> HttpResponse:
    user = signed_in_user(request)
    role = orders.role_in(order, user)
    orders.mark_seen(order=order, user=user)
    written = list(order.reviews.all())
    mine = next((review for review in written if review.author_id == user.pk), None)
    review_until = reviews.reviews_open_until(order)
    steps = set(transitions_for(order, role))
    if order.is_open:
        steps.add("note")
    if review_until and not mine:
        steps.add("review")
    on_page = {each: _form(each) for each in FORMS if each in steps}
    unsent = ""
    if posted and step in on_page:
        on_page[step] = posted
    elif posted:
        unsent = posted.data.get("note") or posted.data.get("text") or ""
    context = {
        "order": order,
        "buying": role == Role.BUYER,
        "other": order.seller if role == Role.BUYER else order.buyer,
        "steps": steps,
        "events": order.events.all(),
        "instructions": instructions_for(order, user),
        "forms": on_page,
        "refusal": refusal,
        "unsent": unsent,
        "review_until": review_until,
        "my_review": mine,
        "their_review": next((review for review in written if review != mine), None),
        "reviews_public": any(review.public_from <= timezone.now() for review in written),
    }
    return render(request, "trade/order.html", context, status=409 if refusal else 200)
