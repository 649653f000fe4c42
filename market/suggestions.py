"""Help for a seller from what is already listed. It fills in no price, and decides nothing."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from statistics import median_low

from market.models import Category, Listing
from market.queries import listings_by_id
from market.search.similar import category_by_name, similar_ids

CONSIDERED = 20
SHOWN = 3


@dataclass(frozen=True)
class Suggestions:
    category: Category | None
    similar: list[Listing]
    """Most alike first."""

    @property
    def examples(self) -> list[Listing]:
        return self.similar[:SHOWN]

    @property
    def prices(self) -> list[Decimal]:
        return sorted(listing.price for listing in self.similar)

    @property
    def typical_price(self) -> Decimal:
        return median_low(self.prices)


def suggestions_for(title: str, *, besides: int | None = None) -> Suggestions:
    if not title:
        return Suggestions(None, [])
    similar = listings_by_id(pk for pk in similar_ids(title, CONSIDERED) if pk != besides)
    votes = Counter(listing.category for listing in similar if listing.category)
    return Suggestions(votes.most_common(1)[0][0] if votes else category_by_name(title), similar)
