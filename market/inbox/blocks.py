"""A block works both ways, and only the one who made it can lift it."""

from django.contrib.auth.models import User
from django.db import transaction

from market.errors import Refused
from market.inbox.models import Block
from market.trade.offers import end_offers_between


@transaction.atomic
def block(*, user: User, person: User) -> None:
    """Ends the open offers between them. An order already placed goes on."""
    if user.pk == person.pk:
        raise Refused("You cannot block yourself.")
    Block.objects.get_or_create(blocker=user, blocked=person)
    end_offers_between(one=user, other=person)


def unblock(*, user: User, person: User) -> None:
    Block.objects.filter(blocker=user, blocked=person).delete()
