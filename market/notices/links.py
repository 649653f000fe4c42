"""The links in a notice."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.http import HttpRequest
from django.urls import reverse

from market.notices.models import Kind, Origin

DEFAULT_ORIGIN = "http://127.0.0.1:8000"
_SALT = "market.notices.opt-out"


def origin_for(user: User) -> str:
    if settings.PARLEY_PUBLIC_URL:
        return str(settings.PARLEY_PUBLIC_URL)
    known = Origin.objects.filter(user=user).first()
    return known.url if known else DEFAULT_ORIGIN


def remember_origin(*, request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Kept for each user, so that nobody's Host header can reach another person's mail."""
    if not settings.PARLEY_PUBLIC_URL and "HTTP_HOST" in request.META:
        url = f"{request.scheme}://{request.get_host()}"
        Origin.objects.update_or_create(user=user, defaults={"url": url})


def opt_out_path(user: User, kind: str) -> str:
    """It never expires: an old mail's link must still work, and it can only turn mail off."""
    token = signing.Signer(salt=_SALT, sep=".").sign(f"{user.pk}-{kind}")
    return reverse("notices:opt_out", args=[token])


def read_opt_out(token: str) -> tuple[User, Kind] | None:
    try:
        pk, _, kind = signing.Signer(salt=_SALT, sep=".").unsign(token).partition("-")
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=pk).first()
    return (user, Kind(kind)) if user and kind in Kind.values else None
