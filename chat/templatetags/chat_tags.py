from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest

from chat import suggestions
from chat.local import progress
from chat.page_context import FORM_PAGES
from chat.router import model_notice
from chat.suggestions import Suggestion
from chat.transcript import Entry, recent_entries
from market.accounts.visitors import existing_visitor

register = template.Library()
register.filter("follow_ups", suggestions.after)


@register.simple_tag
def model_progress() -> list[str]:
    """What the first run is still busy with."""
    return progress.lines(settings.PARLEY_DATA_DIR)


@register.simple_tag(takes_context=True)
def chat_state(context: template.Context) -> dict[str, Any]:
    request = context.get("request")
    # An error page may be drawn before the session has been read.
    visitor = existing_visitor(request) if request and hasattr(request, "user") else None
    entries = recent_entries(visitor)
    return {
        "entries": entries,
        "notice": model_notice(),
        "suggestions": _suggestions(context, entries),
        "form_page": _form_page(request),
    }


def _form_page(request: HttpRequest | None) -> str:
    match = getattr(request, "resolver_match", None)
    return request.get_full_path() if request and match and match.view_name in FORM_PAGES else ""


def _suggestions(context: template.Context, entries: list[Entry]) -> tuple[Suggestion, ...]:
    match = getattr(context.get("request"), "resolver_match", None)
    if match and match.view_name in FORM_PAGES:
        return suggestions.BESIDE_THE_FORM
    if match and match.view_name == "market:listing" and "listing" in context:
        own = context.get("is_own")
        return suggestions.ANYWHERE if own else suggestions.about_listing(context["listing"])
    return suggestions.after(entries[-1]) if entries else suggestions.ANYWHERE
