"""A block works both ways, and only the one who made it can lift it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from market.errors import Refused
from market.inbox.models import Block


def blocked_between(a: User, b: User) -> bool:
    return Block.objects.filter(Q(blocker=a, blocked=b) | Q(blocker=b, blocked=a)).exists()


def has_blocked(user: User, person: User) -> bool:
    return Block.objects.filter(blocker=user, blocked=person).exists()


def blocks_by(user: User) -> QuerySet[Block]:
    return Block.objects.filter(blocker=user).select_related("blocked").order_by("-pk")


def blocked_pairs() -> set[frozenset[int]]:
    return {frozenset(pair) for pair in Block.objects.values_list("blocker", "blocked")}


@transaction.atomic
def block(*, user: User, person: User) -> None:
    """Ends the open offers between them. An order already placed goes on."""
    # Imported here because offers ask this module who is blocked.
    from market.trade.offers import end_offers_between

    if user.pk == person.pk:
        raise Refused("You cannot block yourself.")
    Block.objects.get_or_create(blocker=user, blocked=person)
    end_offers_between(one=user, other=person)


def unblock(*, user: User, person: User) -> None:
    Block.objects.filter(blocker=user, blocked=person).delete()
