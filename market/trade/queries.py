from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Avg, Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from market.listings.models import Listing
from market.trade.models import Offer, Order, OrderEvent, Review, Role


@dataclass(frozen=True)
class Rating:
    average: float | None
    count: int


def open_orders() -> QuerySet[Order]:
    return Order.objects.filter(closed_at=None)


def disputed_orders() -> QuerySet[Order]:
    return Order.objects.filter(status=Order.Status.DISPUTED)


def disputes_of_others(user: User) -> QuerySet[Order]:
    return disputed_orders().exclude(Q(buyer=user) | Q(seller=user))


def orders_of(user: User) -> QuerySet[Order]:
    """What they are buying and selling."""
    return (
        Order.objects.filter(Q(buyer=user) | Q(seller=user))
        .select_related("buyer", "seller", "listing")
        .prefetch_related("listing__photos")
    )


def standing_order(listing: Listing, buyer: User) -> Order | None:
    """Their order of it, unless that fell through or the seller has another one on sale."""
    if listing.is_for_sale:
        return None
    fell_through = (Order.Status.CANCELLED, Order.Status.EXPIRED)
    return listing.orders.filter(buyer=buyer).exclude(status__in=fell_through).order_by("id").last()


def orders_waiting_for(user: User) -> QuerySet[Order]:
    """Those in which the next step is theirs. In a dispute, that is to give their side."""
    return orders_of(user).filter(_order_waits_for(user))


def orders_with_news_for(user: User) -> QuerySet[Order]:
    return orders_of(user).filter(_order_has_news_for(user))


def orders_to_look_at(user: User) -> QuerySet[Order]:
    return orders_of(user).filter(_order_waits_for(user) | _order_has_news_for(user))


def _order_waits_for(user: User) -> Q:
    status = Order.Status
    # A join, since every page counts these, and Django is slow to build nested subqueries.
    their_side = OrderEvent.objects.filter(
        Q(by=Role.BUYER, order__buyer=user) | Q(by=Role.SELLER, order__seller=user),
        order=OuterRef("pk"),
        order__events__status=status.DISPUTED,
        order__events__pk__lte=F("pk"),
    )
    return (
        Q(seller=user, status__in=(status.RESERVED, status.ACCEPTED))
        | Q(buyer=user, status__in=(status.ACCEPTED, status.HANDED_OVER))
        | Q(Q(status=status.DISPUTED), ~Exists(their_side))
    )


def _order_has_news_for(user: User) -> Q:
    return Q(buyer=user, buyer_has_news=True) | Q(seller=user, seller_has_news=True)


def live_offers() -> QuerySet[Offer]:
    return Offer.objects.filter(status__in=Offer.LIVE, expires_at__gt=timezone.now())


def live_offer(listing: Listing, buyer: User | None) -> Offer | None:
    return live_offers().filter(listing=listing, buyer=buyer).first() if buyer else None


def offers_of(user: User) -> QuerySet[Offer]:
    return (
        Offer.objects.filter(Q(buyer=user) | Q(listing__seller=user))
        .select_related("buyer", "listing__seller")
        .prefetch_related("listing__photos")
    )


def latest_offers_of(user: User) -> QuerySet[Offer]:
    """Where each of their negotiations stands."""
    return offers_of(user).filter(_offer_is_latest())


def offers_waiting_for(user: User) -> QuerySet[Offer]:
    """Those that they can answer or check out now."""
    return offers_of(user).filter(_offer_waits_for(user))


def offers_to_look_at(user: User) -> QuerySet[Offer]:
    unseen = Q(buyer=user, news_for=Role.BUYER) | Q(listing__seller=user, news_for=Role.SELLER)
    return offers_of(user).filter(_offer_waits_for(user) | Q(unseen, _offer_is_latest()))


def _offer_is_latest() -> Q:
    later = Offer.objects.filter(
        listing=OuterRef("listing"), buyer=OuterRef("buyer"), pk__gt=OuterRef("pk")
    )
    return ~Q(Exists(later))


def _offer_waits_for(user: User) -> Q:
    return Q(
        Q(buyer=user, status=Offer.Status.ACCEPTED)
        | Q(buyer=user, status=Offer.Status.PENDING, made_by=Role.SELLER)
        | Q(listing__seller=user, status=Offer.Status.PENDING, made_by=Role.BUYER),
        expires_at__gt=timezone.now(),
        listing__status=Listing.Status.ACTIVE,
    )


def reviews_of(person: User) -> QuerySet[Review]:
    """What anyone may read about them."""
    public = Review.objects.filter(subject=person, hidden=False, public_from__lte=timezone.now())
    return public.select_related("author", "order").order_by("-public_from", "-id")


def rating_of(person: User) -> Rating:
    return Rating(**reviews_of(person).aggregate(average=Avg("rating"), count=Count("pk")))
