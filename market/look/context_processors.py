"""What every page needs."""

from typing import Any

from django.http import HttpRequest

from market.accounts.visitors import existing_visitor
from market.content.queries import settings_for, site_texts
from market.look import get_look, stylesheet_url
from market.look.values import SiteColours


def page(request: HttpRequest) -> dict[str, Any]:
    # An error page can be rendered before the middleware that identifies the visitor has run.
    user = getattr(request, "user", None)
    visitor = existing_visitor(request) if user else None
    look = get_look(visitor)
    texts, site = site_texts(), settings_for(request)
    return {
        "site_name": texts["logo"],
        "site_settings": site,
        "is_outsider": site.is_closed and not (user and user.is_authenticated),
        "look_css_url": stylesheet_url(look, SiteColours.of(site)),
        "look_texts": texts | look.texts,
        "look_controls": {
            "undo": bool(visitor and visitor.look_history),
            "redo": bool(visitor and visitor.look_undone),
            "reset": bool(visitor and visitor.look),
        },
    }
