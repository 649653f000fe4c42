from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from market.core.errors import Refused
from market.core.form_drafts import hands_back, keeps_form, requested_draft
from market.core.http import page_of, require_form_methods, signed_in_staff, signed_in_user
from market.listings.models import Listing
from market.listings.queries import listings_of
from market.listings.services import stamp_of
from market.moderation import access, queries, services
from market.moderation.forms import LISTING_BUTTONS, PERSON_BUTTONS, DecisionForm, ReportForm
from market.moderation.models import Decision
from market.moderation.services import file_report

Action = Decision.Action

LATEST = 25
HELD_IN_QUEUE = 5
REPORTED = "Thank you. A moderator will look at it, and your dashboard links to the outcome."


@require_form_methods
@keeps_form("reason", "details")
@hands_back("details")
def report_listing(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.reportable_listing(request, pk)
    return _report(request, listing, {"listing": listing, "back": listing.get_absolute_url()})


@require_form_methods
@keeps_form("reason", "details")
@hands_back("details")
def report_person(request: HttpRequest, pk: int) -> HttpResponse:
    person = access.reportable_person(request, pk)
    back = reverse("market:profile", args=[pk])
    return _report(request, person, {"person": person, "back": back})


@login_required
@require_safe
def own_reports(request: HttpRequest) -> HttpResponse:
    page = page_of(request, queries.all_reports().filter(reporter=signed_in_user(request)))
    return render(request, "moderation/own_reports.html", {"page": page})


@login_required
@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    moderator = signed_in_staff(request)
    rows = queries.queue_for(moderator)
    page, holds = page_of(request, rows), queries.holds_for(moderator)
    context = {
        "page": page,
        "holds": holds[:HELD_IN_QUEUE],
        "held": holds.count(),
        "cases": queries.cases_of(page),
        "disputes": queries.disputes_for(moderator),
    }
    return render(request, "moderation/queue.html", context)


@login_required
@require_safe
def held(request: HttpRequest) -> HttpResponse:
    page = page_of(request, queries.holds_for(signed_in_staff(request)))
    return render(request, "moderation/held.html", {"page": page})


@login_required
@require_safe
def record(request: HttpRequest, in_force: bool = False) -> HttpResponse:
    signed_in_staff(request)
    rows = queries.decisions_in_force() if in_force else queries.decisions()
    page = page_of(request, rows)
    return render(request, "moderation/record.html", {"page": page, "in_force": in_force})


@require_form_methods
@keeps_form("note")
def listing_case(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.listing_to_judge(request, pk)
    reports = queries.all_reports().filter(listing=listing)
    context = {
        "listing": listing,
        "seen": stamp_of(listing),
        "removal": queries.removal_of(listing),
        "reports": reports.filter(decision=None),
        "other_reports": reports.exclude(decision=None)[:LATEST],
        "history": queries.decisions().filter(listing=listing)[:LATEST],
    }
    return _case(request, listing, LISTING_BUTTONS, "moderation/listing.html", context)


@require_form_methods
@keeps_form("note")
def person_case(request: HttpRequest, pk: int) -> HttpResponse:
    person = access.person_to_judge(request, pk)
    reports = queries.all_reports().filter(person=person)
    context = {
        "person": person,
        "has_banned_address": queries.banned_addresses_of(person).exists(),
        "ban": queries.ban_of(person),
        "listings": listings_of(person).exclude(status=Listing.Status.DRAFT)[:LATEST],
        "reports": reports.filter(decision=None, listing=None),
        "listing_reports": reports.filter(decision=None).exclude(listing=None)[:LATEST],
        "other_reports": reports.exclude(decision=None)[:LATEST],
        "history": queries.decisions().filter(person=person)[:LATEST],
    }
    return _case(request, person, PERSON_BUTTONS, "moderation/person.html", context)


def _report(request: HttpRequest, about: Listing | User, context: dict[str, Any]) -> HttpResponse:
    form = ReportForm(
        request.POST if request.method == "POST" else None, initial=requested_draft(request)
    )
    if form.is_valid():
        try:
            file_report(reporter=signed_in_user(request), about=about, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, REPORTED)
            return redirect(context["back"])
    return render(request, "moderation/report.html", {**context, "form": form})


def _case(
    request: HttpRequest,
    about: Listing | User,
    buttons: dict[str, str],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    form = DecisionForm(sent, initial=requested_draft(request), buttons=buttons)
    if form.is_valid():
        try:
            _decide(signed_in_user(request), about, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"{buttons[form.cleaned_data['action']]}: {about}.")
            return redirect("moderation:queue")
    reports = list(context["reports"])
    return render(request, template, {**context, "form": form, "reports": reports})


def _decide(
    moderator: User, about: Listing | User, *, action: str, note: str, up_to: int | None, seen: str
) -> None:
    if action == Action.DISMISS:
        services.dismiss_reports(moderator=moderator, about=about, note=note, up_to=up_to or 0)
    elif isinstance(about, Listing) and action == Action.APPROVE:
        services.approve_listing(moderator=moderator, listing=about, note=note, seen=seen)
    elif isinstance(about, Listing):
        act = {
            "remove": services.remove_listing,
            "remove_and_ban": services.remove_and_ban,
            "restore": services.restore_listing,
        }[action]
        act(moderator=moderator, listing=about, note=note)
    elif action == Action.BAN:
        services.ban_person(moderator=moderator, person=about, note=note)
    else:
        services.unban_person(moderator=moderator, person=about, note=note)
