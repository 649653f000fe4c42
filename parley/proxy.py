"""Makes a request that came through the operator's proxies look as the visitor sent it."""

import ipaddress
import re
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.http.response import HttpResponseBase

from parley.middleware import Handler

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
WITH_PORT = re.compile(r"\[(?P<v6>.+)\](?::\d+)?|(?P<v4>[\d.]+):\d+")


def see_through_proxies(get_response: Handler) -> Handler:
    """After this, REMOTE_ADDR is the visitor's address for every rate limit."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.PARLEY_TRUSTED_PROXIES:
            if address := _visitors_address(request.META.get("HTTP_X_FORWARDED_FOR", "")):
                request.META["REMOTE_ADDR"] = address
            if settings.PARLEY_PUBLIC_URL:
                _assume_public_url(request)
        return get_response(request)

    return middleware


def _visitors_address(forwarded_for: str) -> str | None:
    """Each proxy appends one address. Any before those are the visitor's own claim."""
    text = forwarded_for.split(",")[-settings.PARLEY_TRUSTED_PROXIES :][0].strip()
    if match := WITH_PORT.fullmatch(text):
        text = match["v6"] or match["v4"]
    try:
        return str(ipaddress.ip_address(text))
    except ValueError:
        return None


def _assume_public_url(request: HttpRequest) -> None:
    """Left to itself, nginx tells no scheme and names its upstream as the host."""
    public = urlsplit(settings.PARLEY_PUBLIC_URL)
    request.META.setdefault("HTTP_X_FORWARDED_PROTO", public.scheme)
    name = split_domain_port(request.META.get("HTTP_HOST", ""))[0]
    if name in (*LOOPBACK, split_domain_port(public.netloc)[0]):
        request.META["HTTP_HOST"] = public.netloc
