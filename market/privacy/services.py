"""Deleting an account. Its row stays, nameless, for as long as others' records point at it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, ForeignObjectRel, OuterRef, QuerySet

from market.accounts.sessions import end_sessions
from market.core.database import locked_user
from market.core.errors import Refused
from market.core.permissions import check_actor
from market.inbox.models import Thread
from market.listings.models import Listing
from market.privacy.holdings import all_holdings
from market.trade.models import Offer, Order
from market.trade.services.closing import close_user_trade, has_open_orders, lock_user_trade

NAMELESS = "Deleted user "
"""With its id, a deleted account's name. No one can sign up with it, because it has spaces."""


def obstacle_to_deleting(user: User) -> str | None:
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk)
    if user.is_superuser and not others.exists():
        return "This is the site’s only superuser. Make someone else one first."
    # Someone who is banned has no way to finish an order.
    if user.is_active and has_open_orders(user):
        return "This account has an open order. It must be completed or cancelled first."
    return None


@transaction.atomic
def delete_account(*, user: User) -> None:
    """At their own request."""
    user = locked_user(user)
    # Before the new name is saved: that holds up a checkout, which may hold one of the listings.
    lock_user_trade(user)
    if obstacle := obstacle_to_deleting(user):
        raise Refused(obstacle)
    user.username = f"{NAMELESS}{user.pk}"
    user.is_active = user.is_staff = user.is_superuser = False
    user.set_unusable_password()
    # Saved first, so that the notices to counterparts do not keep the old name.
    user.save()
    close_user_trade(user=user)
    for holding in all_holdings():
        holding.erase(holding.rows_of(user))
    User.objects.filter(pk=user.pk).update(email="", first_name="", last_name="", last_login=None)
    end_sessions(user=user)


def delete_anothers_account(*, actor: User, user: User) -> None:
    check_actor(actor, permission="auth.delete_user")
    if user.is_superuser and not actor.is_superuser:
        raise Refused("Only a superuser can delete a superuser.")
    delete_account(user=user)


def purge_deleted_accounts() -> None:
    """What they left behind goes too, once there is nobody left who could read it."""
    deleted = User.objects.filter(is_active=False, username__startswith=NAMELESS)
    # An open one still runs its course, or waits for the operator.
    Order.objects.filter(buyer__in=deleted, seller__in=deleted).exclude(closed_at=None).delete()
    Offer.objects.filter(buyer__in=deleted, listing__seller__in=deleted).delete()
    Thread.objects.filter(buyer__in=deleted, seller__in=deleted).delete()
    # By id: given the subquery, PostgreSQL reads every listing of a store with one large seller.
    unused = Listing.objects.filter(orders=None, offers=None, threads=None)
    ids = list(deleted.values_list("pk", flat=True))
    for start in range(0, len(ids), 500):
        unused.filter(seller__in=ids[start : start + 500]).delete()
    _unreferenced(deleted).delete()


def _unreferenced(users: QuerySet[User]) -> QuerySet[User]:
    """Deleting any other would cascade into somebody's records."""
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            rows = relation.field.model._base_manager
            users = users.exclude(Exists(rows.filter(**{relation.field.name: OuterRef("pk")})))
    return users
