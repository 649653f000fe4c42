"""The hard limits on a search. Each has a name, so that a facet can count without its own."""

import math
from dataclasses import dataclass
from decimal import Decimal

from market.money import MAX_PRICE
from market.queries import categories_named
from market.search.codes import CATEGORIES, CONDITIONS, FOLDED_PLACES, Mask, Numbers
from market.search.columns import Stock


@dataclass(frozen=True)
class Filters:
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    category: str = ""
    condition: str = ""
    place: str = ""
    ships: bool = False

    def by_facet(self, stock: Stock) -> dict[str, Mask]:
        limits = {}
        if self.min_price is not None or self.max_price is not None:
            limits["price"] = priced(stock.cents, self.min_price, self.max_price)
        if self.category.strip():
            ids = {category.pk for category in categories_named(self.category)}
            limits["category"] = CATEGORIES.where(stock.category, ids.__contains__)
        if self.condition:
            limits["condition"] = CONDITIONS.where(stock.condition, self.condition.__eq__)
        if wanted := self.place.strip().casefold():
            limits["place"] = FOLDED_PLACES.where(stock.folded_place, wanted.__eq__)
        if self.ships:
            limits["ships"] = stock.ships
        return limits


def priced(cents: Numbers, low: Decimal | None, high: Decimal | None) -> Mask:
    least = 0 if low is None else min(max(low, Decimal(0)), MAX_PRICE + 1)
    most = MAX_PRICE if high is None else min(max(high, Decimal(-1)), MAX_PRICE)
    return (cents >= math.ceil(least * 100)) & (cents <= math.floor(most * 100))
