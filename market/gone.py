"""A form whose listing left the site while it was being filled in."""

from collections.abc import Callable
from functools import wraps
from typing import Protocol

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from market.drafts import requested_draft
from market.text import paragraphs


class View(Protocol):
    def __call__(self, request: HttpRequest, pk: int) -> HttpResponse: ...


def hands_back(*fields: str) -> Callable[[View], View]:
    """The view's 404 shows what was typed in `fields`. It says nothing of the listing itself."""

    def decorate(view: View) -> View:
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
