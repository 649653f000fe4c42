"""Who is calling, and what their token allows."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest

from market.api.errors import ApiError
from market.api.models import Scope, Token
from market.api.services import PREFIX, live_token, note_use
from market.rates.limits import count_request


class ApiRequest(HttpRequest):
    token: Token | None


def sent_secret(request: HttpRequest) -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    secret = secret.strip()
    # Any other credential is meant for a proxy in front of the site.
    return secret if scheme.lower() == "bearer" and secret.startswith(PREFIX) else None


def identify(request: ApiRequest, *, needs_token: bool) -> None:
    """Makes the token's owner `request.user`, so that the pages' access rules apply."""
    if (secret := sent_secret(request)) is None:
        if needs_token:
            raise _unknown(f"Send a personal token as “Authorization: Bearer {PREFIX}…”.")
        return
    if (token := live_token(secret)) is None:
        raise _unknown("This token is unknown, expired or revoked.")
    count_request(
        # By person, because another token costs nothing to make.
        key=f"api user {token.user_id}",
        limit=settings.PARLEY_API_RATE,
        window=timedelta(minutes=1),
        refusal=f"Your tokens can make {settings.PARLEY_API_RATE} requests a minute.",
    )
    note_use(token=token)
    request.token, request.user = token, token.user


def allows(request: ApiRequest, *scopes: Scope) -> bool:
    return request.token is not None and any(scope in request.token.scopes for scope in scopes)


def require(request: ApiRequest, *scopes: Scope) -> None:
    """Any one of the scopes is enough."""
    if not allows(request, *scopes):
        names = " or ".join(f"“{scope}”" for scope in scopes)
        raise ApiError(403, f"This needs a token with the scope {names}.")


def _unknown(sentence: str) -> ApiError:
    return ApiError(401, sentence, headers={"WWW-Authenticate": "Bearer"})
