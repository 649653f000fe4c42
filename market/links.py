"""Addresses that are read away from the page that they are on."""

from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str) -> str:
    origin = settings.PARLEY_PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
    return f"{origin}{path}"
