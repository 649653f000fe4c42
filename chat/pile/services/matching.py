"""Knowing a pasted item again, so that an updated list makes no second listing."""

import hashlib
from collections import defaultdict
from decimal import Decimal
from itertools import product

from django.contrib.auth.models import User

from chat.language.words import words
from chat.pile.models import Item
from chat.pile.parsing.leads import lead_of
from chat.pile.parsing.lines import without_sold
from chat.pile.parsing.pricing import without_prices
from chat.pile.titles import by_rule
from market.listings.models import Listing

State = Item.State

_MOST_LISTINGS = 1000


def fingerprint_of(text: str, *, bare: bool) -> str:
    """Of its words without the price, so that a list that has been marked down is known again."""
    lines = (without_prices(without_sold(line), bare=bare) for line in text.split("\n"))
    return hashlib.sha256(_key(" ".join(lines)).encode()).hexdigest()[:32]


class Known:
    """A seller's listings, by the fingerprints and names that an item of this text may have."""

    def __init__(self, seller: User, text: str, *, bare: bool) -> None:
        self._seller = seller
        self._listings: dict[str, list[int]] = defaultdict(list)
        self._prices: dict[int, set[Decimal | None]] = defaultdict(set)
        # A sold "Lamp" is left out: the next one is most likely another.
        unsold = Listing.objects.filter(seller=seller).exclude(status=Listing.Status.SOLD)
        pasted, titles = set(words(text)), unsold.order_by("-pk").values_list("pk", "title")
        named = [pk for pk, title in titles.iterator() if pasted.issuperset(words(title))]
        for listing in unsold.filter(pk__in=named[:_MOST_LISTINGS]).order_by("pk"):
            # The description still knows its lead when the pile has been forgotten.
            lead = lead_of(listing.description[:300], bare=bare)
            self._add(listing.pk, listing.price, _key(listing.title), _key(lead))

    def match(self, items: list[Item]) -> None:
        """Gives each listing to one item at most: the best reason first, then the same price."""
        things = [item for item in items if item.state != State.ASIDE]
        without_listing = self._read_earlier(things)
        # Within one list, the same words at another price are another thing.
        firsts = {(i.fingerprint, i.price, i.state): i for i in reversed(things)}
        keys = [(item, _keys(item)) for item in reversed(firsts.values())]
        taken: set[int] = set()
        for reason, any_price in product(range(3), (False, True)):
            for item, key in keys:
                for pk in self._listings.get(key[reason], ()):
                    fits = any_price or item.price in self._prices[pk]
                    if fits and item.listing_id is None and pk not in taken:
                        item.listing_id = pk
                        taken.add(pk)
        for item in things:
            is_repeat = firsts[item.fingerprint, item.price, item.state] is not item
            is_known = item.listing_id or is_repeat or item.fingerprint in without_listing
            if is_known and item.state == State.WAITING:
                item.state = State.SEEN

    def _read_earlier(self, things: list[Item]) -> set[str]:
        """Gives the fingerprints of those that are still waiting, or were discarded or merged."""
        mine = Item.objects.filter(pile__seller=self._seller).order_by("-pk")
        same = mine.filter(fingerprint__in={item.fingerprint for item in things})
        alike = mine.filter(lead__in={item.lead for item in things})
        for pk, price, lead in alike.exclude(listing__status=Listing.Status.SOLD).values_list(
            "listing", "price", "lead"
        ):
            self._add(pk, price, _key(lead))
        for pk, price, fingerprint in same.values_list("listing", "price", "fingerprint"):
            self._add(pk, price, fingerprint)
        begun = same.filter(listing=None, state__in=(State.WAITING, State.DRAFTED, State.MERGED))
        return set(begun.values_list("fingerprint", flat=True))

    def _add(self, pk: int | None, price: Decimal | None, *keys: str) -> None:
        if pk is not None:
            self._prices[pk].add(price)
            for key in keys:
                if pk not in self._listings[key]:
                    self._listings[key].append(pk)


def _key(text: str) -> str:
    return " ".join(words(text)) or text


def _keys(item: Item) -> tuple[str, str, str]:
    return item.fingerprint, _key(item.lead), _key(by_rule(item.lead).text)
