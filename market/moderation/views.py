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
from market.core.http import page_of, require_form_methods, signed_in_user
from market.listings.models import Listing
from market.listings.queries import listings_of
from market.moderation import access, queries, services
from market.moderation.forms import DecisionForm, ReportForm
from market.moderation.models import Decision
from market.moderation.services import file_report

Action = Decision.Action

LATEST = 25
LISTING_ACTIONS = (Action.DISMISS, Action.REMOVE, Action.RESTORE)
PERSON_ACTIONS = (Action.DISMISS, Action.BAN, Action.UNBAN)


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
def queue(request: HttpRequest) -> HttpResponse:
    moderator = access.moderator(request)
    rows = queries.queue_for(moderator)
    page = page_of(request, rows)
    context = {
        "page": page,
        "cases": queries.cases_of(page),
        "disputes": queries.disputes_for(moderator),
    }
    return render(request, "moderation/queue.html", context)


@login_required
@require_safe
def record(request: HttpRequest, in_force: bool = False) -> HttpResponse:
    access.moderator(request)
    rows = queries.decisions_in_force() if in_force else queries.decisions()
    page = page_of(request, rows)
    return render(request, "moderation/record.html", {"page": page, "in_force": in_force})


@require_form_methods
@keeps_form("note")
def listing_case(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.listing_to_judge(request, pk)
    context = {
        "listing": listing,
        "removal": queries.removal_of(listing),
        "reports": queries.open_reports().filter(listing=listing),
        "history": queries.decisions().filter(listing=listing)[:LATEST],
    }
    return _case(request, listing, LISTING_ACTIONS, "moderation/listing.html", context)


@require_form_methods
@keeps_form("note")
def person_case(request: HttpRequest, pk: int) -> HttpResponse:
    person = access.person_to_judge(request, pk)
    context = {
        "person": person,
        "ban": queries.ban_of(person),
        "listings": listings_of(person).exclude(status=Listing.Status.DRAFT)[:LATEST],
        "reports": queries.open_reports().filter(person=person, listing=None),
        "history": queries.decisions().filter(person=person)[:LATEST],
    }
    return _case(request, person, PERSON_ACTIONS, "moderation/person.html", context)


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
            messages.success(request, "Thank you. A moderator will look at your report.")
            return redirect(context["back"])
    return render(request, "moderation/report.html", {**context, "form": form})


def _case(
    request: HttpRequest,
    about: Listing | User,
    actions: tuple[Action, ...],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    form = DecisionForm(sent, initial=requested_draft(request), actions=actions)
    if form.is_valid():
        try:
            _decide(signed_in_user(request), about, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"{Action(form.cleaned_data['action']).label}: {about}.")
            return redirect("moderation:queue")
    reports = list(context["reports"].select_related("reporter").order_by("-id"))
    return render(request, template, {**context, "form": form, "reports": reports})


def _decide(
    moderator: User, about: Listing | User, *, action: str, note: str, up_to: int | None
) -> None:
    if action == Action.DISMISS:
        services.dismiss_reports(moderator=moderator, about=about, note=note, up_to=up_to or 0)
    elif isinstance(about, Listing):
        act = services.remove_listing if action == Action.REMOVE else services.restore_listing
        act(moderator=moderator, listing=about, note=note)
    elif action == Action.BAN:
        services.ban_person(moderator=moderator, person=about, note=note)
    else:
        services.unban_person(moderator=moderator, person=about, note=note)
