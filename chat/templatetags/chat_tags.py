from typing import Any

from django import template

from chat.transcript import recent_entries
from chat.views import model_notice
from market.visitors import existing_visitor

register = template.Library()


@register.simple_tag(takes_context=True)
def chat_state(context: template.Context) -> dict[str, Any]:
    request = context.get("request")
    # An error page may be drawn before the session has been read.
    visitor = existing_visitor(request) if request and hasattr(request, "user") else None
    return {
        "entries": recent_entries(visitor),
        "notice": model_notice(),
    }
