"""Finding a person by name, and who has blocked whom."""

import unicodedata

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from market.accounts.models import Block


def folded(name: str) -> str:
    """Usernames that differ only in case are one name, in any script and on either database."""
    return unicodedata.normalize("NFKC", name).casefold()


def stored_username(typed: str, *, besides: int | None = None) -> str | None:
    """As its account spells it. Where two accounts share a name, each keeps its own spelling."""
    names = User.objects.exclude(pk=besides or 0).order_by("pk").values_list("username", flat=True)
    if names.filter(username=typed).exists():
        return typed
    # SQLite, and PostgreSQL in some locales, know the case of ASCII letters only.
    wanted = folded(typed)
    candidates = names.filter(Q(username__iexact=wanted) | Q(username__regex="[^ -~]"))
    return next((name for name in candidates.iterator() if folded(name) == wanted), None)


def blocked_between(a: User, b: User) -> bool:
    return Block.objects.filter(Q(blocker=a, blocked=b) | Q(blocker=b, blocked=a)).exists()


def has_blocked(user: User, person: User) -> bool:
    return Block.objects.filter(blocker=user, blocked=person).exists()


def blocks_by(user: User) -> QuerySet[Block]:
    return Block.objects.filter(blocker=user).select_related("blocked").order_by("-pk")


def blocked_pairs() -> set[frozenset[int]]:
    return {frozenset(pair) for pair in Block.objects.values_list("blocker", "blocked")}
