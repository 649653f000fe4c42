"""Listings expire unless their seller renews them, and never without a reminder first."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import date, pluralize
from django.urls import reverse
from django.utils import timezone

from market.content.models import SiteSettings
from market.content.queries import site_settings
from market.core.database import locked_user
from market.core.errors import Refused
from market.listings.models import Listing
from market.listings.queries import for_sale, listings_of
from market.listings.services import put_on_sale, renew_listings
from market.notices.models import Kind
from market.notices.outbox import notify
from market.trade.queries import live_offers

Status = Listing.Status

NOTICE = timedelta(days=3)
RENEWABLE_FOR = timedelta(days=30)
"""Past this, an expired listing is renewed only by itself, and a mailed link no longer works."""
BATCH = 2000
TITLES_IN_MAIL = 10
_SALT = "market.selling.renewal"


def expiry_of(listing: Listing, site: SiteSettings) -> datetime | None:
    if not (site.listing_days and listing.is_for_sale):
        return None
    life = timedelta(days=site.listing_days)
    return max(listing.renewed_at + life, (listing.reminded_at or timezone.now()) + NOTICE)


def renewable(seller: User) -> QuerySet[Listing]:
    """Those that will expire soon, or did so lately."""
    lately = timezone.now() - RENEWABLE_FOR
    return listings_of(seller).filter(
        status__in=(Status.ACTIVE, Status.EXPIRED), reminded_at__gt=lately
    )


def renew(*, seller: User, listings: QuerySet[Listing]) -> Counter[str]:
    """Counts them by their new status, as one that had expired may be held for review."""
    own = Listing.objects.filter(seller=seller, pk__in=listings.values("pk"))
    outcomes = Counter[str]({Status.ACTIVE: renew_listings(own)})
    while batch := _relist_batch(seller, own.filter(status=Status.EXPIRED)):
        outcomes.update(listing.status for listing in batch)
    return outcomes


@transaction.atomic
def _relist_batch(seller: User, expired: QuerySet[Listing]) -> list[Listing]:
    """Together, since a whole imported shop expires on one day."""
    if not locked_user(seller).is_active:
        raise Refused("This account is banned or deleted.")
    batch = list(expired.select_for_update(no_key=True).order_by("pk")[:BATCH])
    put_on_sale(seller=seller, listings=batch)
    return batch


def renewal_path(seller: User) -> str:
    token = signing.TimestampSigner(salt=_SALT, sep=".").sign(str(seller.pk))
    return reverse("market:renew", args=[token])


def seller_for(token: str) -> User | None:
    try:
        pk = signing.TimestampSigner(salt=_SALT, sep=".").unsign(token, max_age=RENEWABLE_FOR)
    except signing.BadSignature:
        return None
    return User.objects.filter(pk=pk, is_active=True).first()


def remind_and_expire() -> None:
    now, life = timezone.now(), timedelta(days=site_settings().listing_days)
    # The operator may have lengthened the period since.
    too_early = for_sale().exclude(reminded_at=None)
    if life:
        too_early = too_early.filter(renewed_at__gt=now - life + NOTICE)
    # Read first, or every hour would scan the catalog under SQLite's write lock.
    if too_early.exists():
        too_early.update(reminded_at=None)
    if not life:
        return
    ending = for_sale().filter(renewed_at__lte=now - life + NOTICE)
    due = ending.filter(reminded_at=None)
    for seller, titles in _change_in_batches(due, reminded_at=now):
        day = date(timezone.localtime(now + NOTICE), "j F")
        _tell(seller, titles, f"will expire on {day}", "Renew what is still for sale:")
    # An offer would end with its listing, so the listing waits for it.
    over = ending.filter(renewed_at__lte=now - life, reminded_at__lte=now - NOTICE)
    over = over.exclude(pk__in=live_offers().values("listing"))
    expired = {"status": Status.EXPIRED, "reminded_at": now, "updated_at": now}
    for seller, titles in _change_in_batches(over, **expired):
        has = pluralize(len(titles), "has,have")
        _tell(seller, titles, f"{has} expired", "Put back on sale what you still have:")


def _change_in_batches(
    listings: QuerySet[Listing], **values: object
) -> Iterator[tuple[User, list[str]]]:
    """Each seller's titles, inside the transaction that changed them."""
    while listings.exists():
        with transaction.atomic():
            locking = listings.select_for_update(no_key=True).order_by("pk")
            rows = list(locking.values_list("pk", "seller", "title")[:BATCH])
            Listing.objects.filter(pk__in=[pk for pk, _, _ in rows]).update(**values)
            titles = defaultdict(list)
            for _, seller, title in rows:
                titles[seller].append(title)
            for pk, user in User.objects.in_bulk(titles).items():
                yield user, titles[pk]


def _tell(seller: User, titles: list[str], news: str, advice: str) -> None:
    what = f"“{titles[0]}”" if len(titles) == 1 else "Some of your listings"
    lines = [f"- {title}" for title in titles[:TITLES_IN_MAIL]]
    if len(titles) > TITLES_IN_MAIL:
        lines.append("- and more")
    notify(
        user=seller,
        kind=Kind.LISTINGS,
        subject=f"{what} {news}",
        body="\n".join([f"{what} {news}.", "", *(lines if titles[1:] else ()), "", advice]),
        path=renewal_path(seller),
        topic="expiry",
    )
