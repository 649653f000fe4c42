"""Help for a seller from what is already listed. It fills in no price, and decides nothing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from statistics import median_low

from django.contrib.auth.models import User

from market.listings.models import Category, Listing
from market.listings.queries import listings_by_id
from market.search.goods import goods
from market.search.grammar import LITTLE_WORDS
from market.search.similar import similar_ids
from market.search.titles import read_title
from market.search.words import is_number, words_of

CONSIDERED = 20
SHOWN = 3
RECENT_SALES = 1000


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
    similar = alike_for_sale(title, besides=besides)
    votes = Counter(listing.category for listing in similar if listing.category)
    return Suggestions(votes.most_common(1)[0][0] if votes else _category_by_name(title), similar)


def alike_for_sale(
    title: str, *, seller: User | None = None, besides: int | None = None
) -> list[Listing]:
    """Other people's listings of the same thing."""
    unwanted = [besides] if besides else []
    if seller:
        own = seller.listings.filter(status=Listing.Status.ACTIVE)
        unwanted += own.values_list("pk", flat=True)
    asking = listings_by_id(similar_ids(title, 5 * CONSIDERED, unwanted=unwanted))
    # A Trek is priced by other Treks, where there are any, and not by every bike.
    closest = _same_things(title, {listing.pk: listing.title for listing in asking})
    return ([listing for listing in asking if listing.pk in closest] or asking)[:CONSIDERED]


def alike_sold(title: str, *, seller: User | None = None) -> list[Listing]:
    """A sold listing's page is public. What its order agreed is not, so orders are not read."""
    sold = Listing.objects.filter(status=Listing.Status.SOLD).order_by("-updated_at", "-id")
    if seller:
        sold = sold.exclude(seller=seller)
    titles = dict(sold.values_list("pk", "title")[:RECENT_SALES])
    return listings_by_id(_same_things(title, titles)[:CONSIDERED])


def _category_by_name(title: str) -> Category | None:
    """The narrowest category whose name covers the thing: Music for a violin."""
    belongs_to = read_title(title).belongs_to
    fits = []
    for category in Category.objects.all():
        tokens = read_title(category.name).tokens
        named = {kind for mention in goods().mentions(tokens) for kind in mention.kinds}
        if covering := named & belongs_to:
            fits.append((len(goods().with_narrower(covering)), category))
    return min(fits, key=lambda fit: fit[0])[1] if fits else None


def _same_things(title: str, titles: Mapping[int, str]) -> list[int]:
    """The keys of the titles that name this very thing, else its model, else its kind."""
    kinds, words = read_title(title).kinds, [w for w in words_of(title) if w not in LITTLE_WORDS]
    alike = {
        key: set(words_of(other))
        for key, other in titles.items()
        if not kinds or kinds & read_title(other).belongs_to
    }
    if goods().named(words):
        return list(alike)
    # A title starts with the model: "iPhone 7" of "iPhone 7 32GB unlocked".
    starts = [words[:length] for length in range(len(words) - 1, 1, -1) if kinds]
    starts = [start for start in starts if any(map(is_number, start[1:]))]
    for name in filter(None, (words, *starts)):
        if same := [key for key in alike if alike[key].issuperset(name)]:
            return same
    return list(alike) if kinds else []
