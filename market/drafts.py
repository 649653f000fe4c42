"""What a visitor typed into a form, kept in their session while they sign in."""

import secrets
from collections.abc import Mapping
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse

SESSION_KEY = "drafts"
MAX_DRAFTS = 5

Fields = dict[str, Any]


def sign_in_and_return(request: HttpRequest, fields: Mapping[str, Any]) -> HttpResponse:
    """Keep `fields`, and come back to this page with them after signing in or up."""
    discard_draft(request)
    key = secrets.token_hex(4)
    draft = {"key": key, "path": request.path, "fields": dict(fields)}
    request.session[SESSION_KEY] = [*_drafts(request), draft][-MAX_DRAFTS:]
    return redirect_to_login(f"{request.path}?draft={key}")


def requested_draft(request: HttpRequest) -> Fields | None:
    return drafts_for_page(request).get(request.GET.get("draft", ""))


def drafts_for_page(request: HttpRequest) -> dict[str, Fields]:
    return {d["key"]: d["fields"] for d in _drafts(request) if d["path"] == request.path}


def discard_draft(request: HttpRequest) -> None:
    if key := request.GET.get("draft"):
        request.session[SESSION_KEY] = [d for d in _drafts(request) if d["key"] != key]


def _drafts(request: HttpRequest) -> list[dict[str, Any]]:
    return list(request.session.get(SESSION_KEY, ()))
