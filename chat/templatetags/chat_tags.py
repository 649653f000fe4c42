from typing import Any

from django import template
from django.conf import settings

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
    page = getattr(getattr(request, "resolver_match", None), "view_name", "")
    return {
        "entries": entries,
        "notice": model_notice(),
        "suggestions": _suggestions(page, context, entries),
        "form_page": request.get_full_path() if request and page in FORM_PAGES else "",
    }


def _suggestions(page: str, context: template.Context, said: list[Entry]) -> tuple[Suggestion, ...]:
    if page in FORM_PAGES:
        return suggestions.BESIDE_THE_FORM
    if page == "market:listing" and "listing" in context:
        own = context.get("is_own")
        return suggestions.ANYWHERE if own else suggestions.about_listing(context["listing"])
    return suggestions.after(said[-1]) if said else suggestions.ANYWHERE
