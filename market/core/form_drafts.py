"""What a visitor typed into a form, kept while they sign in and handed back if its page is gone."""

import secrets
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, Protocol
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from market.core.http import require_form_methods
from market.core.text import paragraphs

SESSION_KEY = "drafts"
MAX_DRAFTS = 5
MAX_CHARACTERS = 4000

Fields = dict[str, Any]
View = Callable[..., HttpResponse]


def keeps_form(*names: str) -> Callable[[View], View]:
    """In place of `login_required`, which drops a form sent after the session has ended.

    The view fills its form from `requested_draft`. Once it redirects a POST, the draft is done.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if request.user.is_authenticated:
                if request.method == "GET" and requested_draft(request) is not None:
                    messages.warning(request, "Nothing is sent yet. Finish the form below.")
                response = view(request, **arguments)
                if request.method == "POST" and response.status_code == 302:
                    discard_draft(request)
                return response
            if request.method != "POST":
                return redirect_to_login(request.get_full_path())
            messages.info(request, "Sign in to go on. What you typed is kept.")
            return sign_in_and_return(request, _typed(request, names))

        return guarded

    return decorate


def finishes_button(*names: str, otherwise: str) -> Callable[[View], View]:
    """In place of `login_required` and `require_POST`: the press counts once they have signed in.

    The view finds `names` in `request.POST` either way. Any other GET goes to `otherwise`.
    """

    def decorate(view: View) -> View:
        @require_form_methods
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if request.method != "POST":
                if (draft := take_draft(request)) is None:
                    return redirect(otherwise)
                request.POST = QueryDict(urlencode(draft))
            elif not request.user.is_authenticated:
                messages.info(request, "Sign in, and we will finish that.")
                return sign_in_and_return(request, _typed(request, (*names, "next")))
            return view(request, **arguments)

        return guarded

    return decorate


def sign_in_and_return(request: HttpRequest, fields: Mapping[str, Any]) -> HttpResponse:
    """Keep `fields`, and come back to this page with them after signing in or up."""
    discard_draft(request)
    key = secrets.token_hex(4)
    draft = {"key": key, "path": request.path, "fields": dict(fields)}
    request.session[SESSION_KEY] = [*_drafts(request), draft][-MAX_DRAFTS:]
    return redirect_to_login(_address(draft))


def requested_draft(request: HttpRequest) -> Fields | None:
    return drafts_for_page(request).get(request.GET.get("draft", ""))


def take_draft(request: HttpRequest) -> Fields | None:
    """For a harmless step that is finished, once, when they come back signed in.

    Only this session's own POST can have made the draft, so no link can forge the step.
    """
    draft = requested_draft(request) if request.user.is_authenticated else None
    if draft is not None:
        discard_draft(request)
    return draft


def latest_draft_url(request: HttpRequest) -> str | None:
    return next(map(_address, reversed(_drafts(request))), None)


def drafts_for_page(request: HttpRequest) -> dict[str, Fields]:
    return {d["key"]: d["fields"] for d in _drafts(request) if d["path"] == request.path}


def discard_draft(request: HttpRequest) -> None:
    if key := request.GET.get("draft"):
        request.session[SESSION_KEY] = [d for d in _drafts(request) if d["key"] != key]


def _typed(request: HttpRequest, names: tuple[str, ...]) -> Fields:
    sent = (name for name in names if name in request.POST)
    return {name: paragraphs(request.POST.get(name, ""))[:MAX_CHARACTERS] for name in sent}


def _drafts(request: HttpRequest) -> list[dict[str, Any]]:
    return list(request.session.get(SESSION_KEY, ()))


def _address(draft: Mapping[str, Any]) -> str:
    return f"{draft['path']}?draft={draft['key']}"


class ListingView(Protocol):
    def __call__(self, request: HttpRequest, pk: int) -> HttpResponse: ...


def hands_back(*fields: str) -> Callable[[ListingView], ListingView]:
    """For a form whose listing left the site while it was being filled in.

    The view's 404 shows what was typed in `fields`. It says nothing of the listing itself.
    """

    def decorate(view: ListingView) -> ListingView:
        @wraps(view)
        def guarded(request: HttpRequest, pk: int) -> HttpResponse:
            try:
                return view(request, pk)
            except Http404:
                typed = request.POST if request.method == "POST" else requested_draft(request)
                if typed is None:
                    raise
                texts = [text for name in fields if (text := paragraphs(typed.get(name) or ""))]
                return render(request, "market/gone.html", {"texts": texts}, status=404)

        return guarded

    return decorate
