"""Keeping favourites and searches."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction

from market.browsing import parameters_of, search_from
from market.core.database import locked_user
from market.core.errors import Refused
from market.core.permissions import check_actor
from market.listings.models import Listing
from market.search import Search
from market.watching.models import Alert, Favourite, SavedSearch
from market.watching.searches import label_of, lasting, saved_as

MAX_FAVOURITES = 500
MAX_SEARCHES = 20


@transaction.atomic
def add_favourite(*, user: User, listing: Listing) -> Favourite:
    if listing.seller_id == user.pk:
        raise Refused("This is your own listing.")
    if not listing.is_public:
        raise Refused("This listing is no longer on the site.")
    locked_user(user)
    favourite, is_new = Favourite.objects.get_or_create(user=user, listing=listing)
    shown = Favourite.objects.filter(user=user, listing__status__in=Listing.PUBLIC)
    if is_new and shown.count() > MAX_FAVOURITES:
        raise Refused(f"You can keep {MAX_FAVOURITES} favourites. Remove one first.")
    return favourite


def remove_favourite(*, user: User, listing: Listing) -> None:
    Favourite.objects.filter(user=user, listing=listing).delete()


@transaction.atomic
def save_search(*, user: User, search: Search) -> SavedSearch:
    """Alerts start from now. Saving twice gives the same search."""
    checked = search_from(parameters_of(lasting(search)))
    locked_user(user)
    if saved := saved_as(user, checked):
        return saved
    if SavedSearch.objects.filter(user=user).count() >= MAX_SEARCHES:
        raise Refused(f"You can keep {MAX_SEARCHES} saved searches. Delete one first.")
    return SavedSearch.objects.create(
        user=user, filters=parameters_of(checked), label=label_of(checked)
    )


def delete_search(*, actor: User, search: SavedSearch) -> None:
    check_actor(actor, owner=search.user_id)
    search.delete()


def mark_seen(*, user: User, up_to: datetime) -> None:
    Alert.objects.filter(user=user, is_seen=False, created_at__lte=up_to).update(is_seen=True)
