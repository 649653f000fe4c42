"""The inbox, a conversation, and blocking."""

import re
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseStopPolling

from market.accounts.queries import blocks_by
from market.core import form_drafts
from market.core.errors import Refused, TooFast
from market.core.form_drafts import hands_back
from market.core.http import go_back, page_of, require_form_methods, signed_in_user
from market.core.text import paragraphs
from market.inbox import access, services
from market.inbox.forms import MessageForm
from market.inbox.models import Message, Thread
from market.inbox.photos import MAX_PHOTOS
from market.inbox.queries import inbox_of, messages_in
from market.listings.access import visible_listing
from market.trade.queries import standing_order
from market.trade.services.checkout import quote_for

MESSAGES_PER_PAGE = 50


@require_safe
@login_required
def thread_list(request: HttpRequest) -> HttpResponse:
    page = page_of(request, inbox_of(signed_in_user(request)))
    return render(request, "inbox/list.html", {"page": page})


@require_form_methods
@hands_back("body")
def write(request: HttpRequest, pk: int) -> HttpResponse:
    if request.user.is_authenticated:
        return _conversation(request, access.thread_for_listing(request, pk))
    listing, form = visible_listing(request, pk), _form(request)
    if form.is_valid() or "sign_in" in request.POST:
        return _sign_in(request)
    context = {"listing": listing, "other": listing.seller, "form": form}
    return render(request, "inbox/thread.html", context, status=400 if form.errors else 200)


@require_form_methods
def thread(request: HttpRequest, pk: int) -> HttpResponse:
    if not request.user.is_authenticated:
        return _sign_in(request)
    return _conversation(request, access.own_thread(request, pk))


@require_form_methods
def about_order(request: HttpRequest, pk: int) -> HttpResponse:
    if not request.user.is_authenticated:
        return _sign_in(request)
    return _conversation(request, access.thread_for_order(request, pk))


@require_safe
def newer(request: HttpRequest, pk: int) -> HttpResponse:
    """What has been written since the page was drawn."""
    if not request.user.is_authenticated:
        is_poll = "HX-Request" in request.headers
        return HttpResponseStopPolling() if is_poll else redirect_to_login(reverse("inbox:list"))
    shown, after = access.own_thread(request, pk), request.GET.get("after", "")
    if not re.fullmatch(r"[0-9]{1,18}", after):
        return HttpResponse("“after” must be a message's id.", "text/plain", status=400)
    fresh = list(messages_in(shown).filter(pk__gt=after).order_by("pk")[:MESSAGES_PER_PAGE])
    if not fresh:
        return HttpResponse(status=204)
    _read(request, shown, fresh)
    context = {"thread": shown, "other": shown.other_than(signed_in_user(request)), "said": fresh}
    return render(request, "inbox/_messages.html", {**context, "polls": True})


@require_safe
@login_required
def photo(request: HttpRequest, pk: int) -> FileResponse:
    sent = access.own_photo(request, pk)
    return FileResponse((sent.thumbnail if "small" in request.GET else sent.image).open())


@require_safe
@login_required
def blocked(request: HttpRequest) -> HttpResponse:
    page = page_of(request, blocks_by(signed_in_user(request)))
    return render(request, "inbox/blocked.html", {"page": page})


@form_drafts.finishes_button(otherwise="inbox:blocked")
def block(request: HttpRequest, pk: int) -> HttpResponse:
    person = access.other_person(request, pk)
    services.block(user=signed_in_user(request), person=person)
    messages.success(request, f"You have blocked {person.username}.")
    return go_back(request, "inbox:blocked")


@form_drafts.finishes_button(otherwise="inbox:blocked")
def unblock(request: HttpRequest, pk: int) -> HttpResponse:
    person = access.other_person(request, pk)
    services.unblock(user=signed_in_user(request), person=person)
    messages.success(request, f"You have unblocked {person.username}.")
    return go_back(request, "inbox:blocked")


def _conversation(request: HttpRequest, thread: Thread) -> HttpResponse:
    user, form = signed_in_user(request), _form(request)
    status, notice = 400 if form.errors else 200, ""
    if form.is_valid():
        try:
            body, uploads = form.cleaned_data["body"], request.FILES.getlist("photos")
            sent = services.send_message(thread=thread, sender=user, body=body, uploads=uploads)
        except Refused as refusal:
            status, notice = 429 if isinstance(refusal, TooFast) else 409, str(refusal)
        else:
            form_drafts.discard_draft(request)
            return redirect(f"{sent.thread.get_absolute_url()}#reply")
    other = thread.other_than(user)
    context: dict[str, Any] = {
        "thread": thread,
        "listing": thread.listing,
        "other": other,
        "form": form,
        "notice": notice,
        "max_photos": MAX_PHOTOS,
        "closed": services.why_closed(thread, user),
    }
    if order := standing_order(thread.listing, thread.buyer):
        context["order"] = order
    elif thread.listing.is_for_sale:
        context["quote"] = quote_for(thread.listing, thread.buyer)
    if thread.pk:
        page = page_of(request, messages_in(thread).order_by("-pk"), MESSAGES_PER_PAGE)
        said = list(page)[::-1]
        _read(request, thread, said)
        context |= {"page": page, "said": said, "polls": page.number == 1}
    return render(request, "inbox/thread.html", context, status=status)


def _read(request: HttpRequest, thread: Thread, shown: list[Message]) -> None:
    reader = signed_in_user(request)
    if any(message.recipient_id == reader.pk and not message.is_read for message in shown):
        services.mark_read(thread=thread, reader=reader, up_to=shown[-1])


def _form(request: HttpRequest) -> MessageForm:
    """`?draft=` names a draft that was kept for signing in, or is the text itself."""
    if request.method == "POST":
        return MessageForm(request.POST, request.FILES)
    text = request.GET.get("draft", "")
    is_key = re.fullmatch(r"[0-9a-f]{8}", text)
    suggested = {"body": "" if is_key else paragraphs(text)}
    return MessageForm(initial=form_drafts.requested_draft(request) or suggested)


def _sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect_to_login(request.get_full_path())
    kept = "Your words are kept, but not the photos." if request.FILES else "Your message is kept."
    messages.info(request, f"Sign in or sign up to send this. {kept}")
    body = paragraphs(request.POST.get("body", ""))[: 2 * services.MAX_LENGTH]
    return form_drafts.sign_in_and_return(request, {"body": body})
