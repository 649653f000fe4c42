"""The hard limits on a search. Each has a name, so that a facet can count without its own."""

from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Q

from market.models import Category, Listing
from market.money import MAX_PRICE
from market.queries import for_sale

SHIPS = Q(shipping_price__isnull=False)


@dataclass(frozen=True)
class Filters:
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    category: str = ""
    condition: str = ""
    place: str = ""
    ships: bool = False

    def by_facet(self) -> dict[str, Q]:
        """Text is compared here, where case folds beyond ASCII and any string is safe."""
        limits = {}
        if budget := priced(self.min_price, self.max_price):
            limits["price"] = budget
        if wanted := self.category.strip().casefold():
            rows = Category.objects.values_list("pk", "slug", "name")
            ids = [pk for pk, slug, name in rows if wanted in (slug.casefold(), name.casefold())]
            limits["category"] = Q(category__in=ids)
        if self.condition:
            known = [value for value in Listing.Condition.values if value == self.condition]
            limits["condition"] = Q(condition__in=known)
        if wanted := self.place.strip().casefold():
            places = for_sale().values_list("pickup_place", flat=True).distinct()
            limits["place"] = Q(pickup_place__in=[p for p in places if p.casefold() == wanted])
        if self.ships:
            limits["ships"] = SHIPS
        return limits


def priced(low: Decimal | None, high: Decimal | None) -> Q:
    budget = Q()
    if low is not None:
        budget &= Q(price__gte=min(max(low, Decimal(0)), MAX_PRICE + 1))
    if high is not None:
        budget &= Q(price__lte=min(max(high, Decimal(-1)), MAX_PRICE))
    return budget
