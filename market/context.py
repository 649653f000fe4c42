"""What every page needs."""

from functools import partial
from typing import Any

from django.http import HttpRequest

from market.look import DEFAULT_TEXT, get_look, stylesheet_url
from market.trade.queries import open_sales_count
from market.visitors import existing_visitor


def page(request: HttpRequest) -> dict[str, Any]:
    # An error page can be rendered before the middleware that identifies the visitor has run.
    user = getattr(request, "user", None)
    visitor = existing_visitor(request) if user else None
    look = get_look(visitor)
    return {
        "look_css_url": stylesheet_url(look),
        "look_texts": {slot: look.text(slot) for slot in DEFAULT_TEXT},
        "open_sales": partial(open_sales_count, user) if user and user.is_authenticated else 0,
    }
