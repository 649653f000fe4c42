"""Making, finding and revoking personal tokens."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from market.api.models import Scope, Token
from market.core.database import locked_user
from market.core.errors import Refused
from market.core.permissions import check_actor

PREFIX = "parley_"
MAX_TOKENS = 20
USE_PRECISION = timedelta(minutes=1)
REVOKED_KEPT = timedelta(hours=1)


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(user=user, revoked_at=None).order_by("-id")


def live_token(secret: str) -> Token | None:
    usable = Token.objects.filter(revoked_at=None, user__is_active=True).select_related("user")
    token = usable.filter(digest=_digest(secret)).first()
    return None if token is None or token.is_expired else token


@transaction.atomic
def create_token(
    *, user: User, name: str, scopes: Collection[str], lifetime: timedelta | None = None
) -> tuple[Token, str]:
    """Gives the secret as well, which is not stored."""
    locked_user(user)
    if tokens_of(user).filter(name=name).exists():
        raise Refused(f"You already have a token named “{name}”. Revoke it, or pick another name.")
    if tokens_of(user).count() >= MAX_TOKENS:
        raise Refused(f"You can have {MAX_TOKENS} tokens. Revoke one first.")
    secret = PREFIX + secrets.token_hex(24)
    token = Token.objects.create(
        user=user,
        name=name,
        digest=_digest(secret),
        ending=secret[-4:],
        scopes=[scope.value for scope in Scope if scope in scopes],
        expires_at=timezone.now() + lifetime if lifetime else None,
    )
    return token, secret


def note_use(*, token: Token) -> None:
    now = timezone.now()
    if token.used_at is None or token.used_at < now - USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(used_at=now)


def revoke_token(*, actor: User, token: Token) -> None:
    check_actor(actor, owner=token.user_id)
    Token.objects.filter(pk=token.pk).update(revoked_at=timezone.now())


def revoke_all_tokens(*, user: User, **kwargs: Any) -> None:
    tokens_of(user).update(revoked_at=timezone.now())


def forget_revoked_tokens() -> None:
    Token.objects.filter(revoked_at__lt=timezone.now() - REVOKED_KEPT).delete()


def _digest(secret: str) -> str:
    # A slow hash protects what can be guessed, and 192 random bits cannot be.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
