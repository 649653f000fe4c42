from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet

from market.listings.models import Listing
from market.listings.queries import for_cards
from market.watching.models import Alert, SavedSearch


def favourites_of(user: User) -> QuerySet[Listing]:
    kept = Listing.objects.filter(favourites__user=user, status__in=Listing.PUBLIC)
    return for_cards(kept).order_by("-favourites__pk")


def searches_of(user: User) -> QuerySet[SavedSearch]:
    """Each with `unseen`, the number of its new alerts."""
    new = Q(alerts__is_seen=False, alerts__listing__status=Listing.Status.ACTIVE)
    own = SavedSearch.objects.filter(user=user)
    return own.annotate(unseen=Count("alerts", filter=new)).order_by("-pk")


def current_alerts() -> QuerySet[Alert]:
    return Alert.objects.filter(listing__status=Listing.Status.ACTIVE)


def alerts_of(user: User) -> QuerySet[Alert]:
    own = current_alerts().filter(user=user).select_related("listing", "search")
    return own.prefetch_related("listing__photos").order_by("-created_at", "pk")
