"""Row locks. To rule out deadlock: a user before any listing, and listings in order of id."""

from django.contrib.auth.models import User

from market.errors import Refused
from market.models import Listing


def locked_user(user: User) -> User:
    """The account as it is now. Whatever else locks it waits for this transaction to end."""
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)


def locked_listing(pk: int) -> Listing:
    """The listing as it is now. Its orders and offers change only under this one lock."""
    locking = Listing.objects.select_for_update(of=("self",), no_key=True)
    try:
        return locking.select_related("seller").get(pk=pk)
    except Listing.DoesNotExist:
        raise Refused("This listing has been deleted.") from None
