"""Choosing which notices to get, signed in or from a link in one."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from market.core.http import require_form_methods, signed_in_user
from market.notices import preferences
from market.notices.links import read_opt_out
from market.notices.models import Kind

DESCRIPTIONS = {
    Kind.ORDERS: "An order of yours is placed, moves on or ends.",
    Kind.OFFERS: "Someone makes you an offer, or answers yours.",
    Kind.MESSAGES: "Someone writes to you. One mail until you have read the conversation.",
    Kind.ALERTS: "New matches for your saved searches, and price drops on your favourites.",
    Kind.LISTINGS: "A listing of yours is about to expire, or has expired.",
    Kind.MODERATION: "A moderator decides something about you, your listing or your report.",
}


@require_form_methods
@login_required
def choose(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    if request.method == "POST":
        wanted = [kind for kind in Kind if kind in request.POST.getlist("kinds")]
        preferences.choose_kinds(user=user, wanted=wanted)
        messages.success(request, "Your choices are saved.")
        return redirect("notices:preferences")
    context = {
        "kinds": DESCRIPTIONS,
        "wanted": preferences.wanted_kinds(user),
        "mailbox": preferences.mailbox_of(user),
    }
    return render(request, "notices/preferences.html", context)


# A mail program's own Unsubscribe button posts here with no cookie. The token is the proof.
@csrf_exempt
@never_cache
@require_form_methods
def opt_out(request: HttpRequest, token: str) -> HttpResponse:
    """Mail scanners follow every link, so a GET only asks."""
    if (signed := read_opt_out(token)) is None:
        return render(request, "notices/opt_out.html", status=404)
    user, kind = signed
    if request.method == "POST":
        preferences.opt_out(user=user, kinds=list(Kind) if "all" in request.POST else [kind])
    wanted = preferences.wanted_kinds(user)
    context = {"kind": kind, "stopped": kind not in wanted, "gets_any": bool(wanted)}
    return render(request, "notices/opt_out.html", context)
