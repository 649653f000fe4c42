"""Reads shared by the pages, the chat and the API."""

from collections import Counter
from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from market.accounts.models import Visitor
from market.core.database import MAX_ID
from market.core.errors import Refused
from market.listings.models import Category, Listing, Photo

TREE_ORDER = (Coalesce("parent__name", "name"), F("parent").asc(nulls_first=True), "name")


def for_sale() -> QuerySet[Listing]:
    return Listing.objects.filter(status=Listing.Status.ACTIVE)


def for_cards(listings: QuerySet[Listing]) -> QuerySet[Listing]:
    return listings.select_related("category", "seller").prefetch_related("photos")


def listings_by_id(ids: Iterable[int]) -> list[Listing]:
    """The listings in the order asked for, without those hidden or unknown."""
    wanted = [pk for pk in ids if 0 < pk <= MAX_ID]
    # With the status in the WHERE clause, SQLite would walk that index instead of the ids.
    found = for_cards(Listing.objects.all()).in_bulk(wanted)
    return [found[pk] for pk in wanted if pk in found and found[pk].is_public]


def newest_for_sale() -> QuerySet[Listing]:
    return for_cards(for_sale()).order_by("-published_at", "-id")


def category_tree() -> QuerySet[Category]:
    """Each category, followed by its subcategories."""
    return Category.objects.select_related("parent").order_by(*TREE_ORDER)


def featured_for_sale() -> QuerySet[Listing]:
    # Given "status = active", SQLite would walk every listing by its date.
    featured = Listing.objects.filter(is_featured=True).exclude(~Q(status=Listing.Status.ACTIVE))
    return for_cards(featured).order_by("-published_at", "-id")


def interest_in(listings: Iterable[Listing]) -> dict[int, dict[str, int]]:
    """Each one's `views`, `favourites`, and `messages` from buyers."""
    same = Listing.objects.filter(pk=OuterRef("pk")).values("pk")
    from_buyers = Count("threads__messages", filter=Q(threads__messages__recipient=F("seller")))
    rows = Listing.objects.filter(pk__in=[listing.pk for listing in listings]).values_list(
        "pk",
        "viewcount__count",
        Subquery(same.annotate(count=Count("favourites")).values("count")),
        Subquery(same.annotate(count=from_buyers).values("count")),
    )
    return {
        pk: {"views": views or 0, "favourites": favourites, "messages": messages}
        for pk, views, favourites, messages in rows
    }


def stocked_categories() -> QuerySet[Category]:
    """With something for sale in them, or in a subcategory."""
    own = Exists(for_sale().filter(category=OuterRef("pk")))
    parents = Category.objects.filter(own, parent__isnull=False).values("parent")
    return Category.objects.filter(own | Q(pk__in=parents))


def categories_named(name: str) -> list[Category]:
    """By slug or by name, in any case. Folded here because SQLite folds only ASCII."""
    wanted = name.strip().casefold()
    categories = Category.objects.all() if wanted else ()
    return [each for each in categories if wanted in (each.slug.casefold(), each.name.casefold())]


def category_ids_within(name: str) -> set[int]:
    """Of the category so named, and of its subcategories."""
    ids = {category.pk for category in categories_named(name)}
    return ids | set(Category.objects.filter(parent__in=ids).values_list("pk", flat=True))


def category_names() -> list[str]:
    # Sorted here because databases collate differently, and the local prompt must not vary.
    return sorted(stocked_categories().filter(parent=None).values_list("name", flat=True))


def categories_with_counts() -> list[tuple[Category, int]]:
    """The stocked ones of the top level, each counted with its subcategories."""
    # Not a join, which would sort every listing by its category's name.
    own = for_sale().filter(category=OuterRef("pk")).values("category")
    totals = Counter[Category]()
    for each in category_tree().annotate(count=own.annotate(count=Count("*")).values("count")):
        totals[each.parent or each] += each.count or 0
    return list((+totals).items())


def listings_of(seller: User) -> QuerySet[Listing]:
    return for_cards(Listing.objects.filter(seller=seller)).order_by("-published_at", "-id")


def status_counts(seller: User) -> dict[str, int]:
    """Every status, in the order of a listing's life."""
    own = Listing.objects.filter(seller=seller)
    return dict.fromkeys(Listing.Status.values, 0) | dict(
        own.values_list("status").annotate(Count("pk"))
    )


def last_place(seller: User) -> str:
    placed = Listing.objects.filter(seller=seller).exclude(pickup_place="").order_by("-id")
    return placed.values_list("pickup_place", flat=True).first() or ""


def common_places(limit: int = 50) -> list[str]:
    """Offered to sellers, so that one place tends to get one name."""
    places = for_sale().exclude(pickup_place="").values_list("pickup_place")
    ranked = places.annotate(count=Count("*")).order_by("-count", "pickup_place")
    return [name for name, _ in ranked[:limit]]


def seller_of_hidden_photo(name: str) -> int | None:
    """None unless the file, of either size, belongs to a removed or held listing."""
    photo = Photo.objects.filter(image=name.replace("-small", "")).order_by()
    rows = photo.values_list("listing__status", "listing__seller")
    hidden = (Listing.Status.REMOVED, Listing.Status.HELD)
    return next((seller for status, seller in rows if status in hidden), None)


def usable_photos(
    ids: Iterable[int], *, uploader: Visitor | None, listing: Listing | None
) -> list[Photo]:
    """Of the photos that a form names, those that are this visitor's or this listing's own."""
    allowed = Q(pk__in=[])
    if uploader:
        allowed |= Q(uploader=uploader, listing=None)
    if listing:
        allowed |= Q(listing=listing)
    wanted = [pk for pk in dict.fromkeys(ids) if 0 < pk <= MAX_ID]
    found = Photo.objects.filter(allowed).in_bulk(wanted)
    return [found[pk] for pk in wanted if pk in found]


def lock_listing(pk: int) -> None:
    """For a caller that does not need the row. SQLite's transaction has locked them all."""
    if connection.features.has_select_for_update:
        locked_listing(pk)


def locked_listing(pk: int) -> Listing:
    """The listing as it is now. Its orders and offers change only under this one lock."""
    locking = Listing.objects.select_for_update(of=("self",), no_key=True)
    try:
        return locking.select_related("seller").get(pk=pk)
    except Listing.DoesNotExist:
        raise Refused("This listing has been deleted.") from None
