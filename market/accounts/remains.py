"""What deleted accounts leave behind goes too, once there is nobody left who could read it."""

from django.contrib.auth.models import User
from django.db.models import Exists, ForeignObjectRel, OuterRef, QuerySet

from market.accounts.deletion import NAMELESS
from market.inbox.models import Thread
from market.models import Listing
from market.trade.models import Offer, Order


def clear_remains() -> None:
    deleted = User.objects.filter(is_active=False, username__startswith=NAMELESS)
    # An open one still runs its course, or waits for the operator.
    Order.objects.filter(buyer__in=deleted, seller__in=deleted).exclude(closed_at=None).delete()
    Offer.objects.filter(buyer__in=deleted, listing__seller__in=deleted).delete()
    Thread.objects.filter(buyer__in=deleted, seller__in=deleted).delete()
    Listing.objects.filter(seller__in=deleted, orders=None, offers=None, threads=None).delete()
    _unreferenced(deleted).delete()


def _unreferenced(users: QuerySet[User]) -> QuerySet[User]:
    """Deleting any other would cascade into somebody's records."""
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            rows = relation.field.model._base_manager
            users = users.exclude(Exists(rows.filter(**{relation.field.name: OuterRef("pk")})))
    return users
