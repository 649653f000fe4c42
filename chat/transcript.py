"""Stored turns, made ready to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from chat.models import Turn
from market.accounts.models import Visitor
from market.listings.models import Listing
from market.listings.places import format_distance
from market.listings.queries import listings_by_id

SHOWN_TURNS = 20


@dataclass(frozen=True)
class Entry:
    turn: Turn
    cards: list[Listing]
    compared: list[Listing]
    buttons: list[dict[str, str | None]]
    chips: list[dict[str, str | None]]

    @property
    def passages(self) -> list[tuple[str, bool]]:
        """The reply's paragraphs, each with whether the operator wrote it."""
        reply = self.turn.reply
        cuts = [0, *chain.from_iterable(self.turn.help_spans), len(reply)]
        parts = (reply[start:end].strip() for start, end in pairwise(cuts))
        return [(part, place % 2 == 1) for place, part in enumerate(parts) if part]

    @property
    def numbers(self) -> dict[int, int]:
        """By which the visitor can name each card, where there are several."""
        shown = self.turn.screen.get("shown", ())
        return {pk: number for number, pk in enumerate(shown, 1)} if len(shown) > 1 else {}

    @property
    def labelled_cards(self) -> list[tuple[Listing, int | None, str]]:
        """Each with its number and its distance, where it has them."""
        # Stored JSON has only text for keys.
        away = {int(pk): format_distance(km) for pk, km in self.turn.distances.items()}
        numbers = self.numbers
        return [(card, numbers.get(card.pk), away.get(card.pk, "")) for card in self.cards]


def buttons_of(turn: Turn, *, chips: bool = False) -> list[dict[str, str | None]]:
    return [
        {"label": b["label"], "url": b["url"], "button": None if b["url"] else f"{turn.pk}-{place}"}
        for place, b in enumerate(turn.buttons)
        if b.get("chip", False) == chips
    ]


def entries(turns: Sequence[Turn]) -> list[Entry]:
    ids = {pk for turn in turns for pk in turn.cards}
    known = {listing.pk: listing for listing in listings_by_id(ids)}
    return [
        Entry(
            turn,
            [known[pk] for pk in turn.cards if pk in known and pk not in turn.compared],
            [known[pk] for pk in turn.compared if pk in known],
            buttons_of(turn),
            buttons_of(turn, chips=True),
        )
        for turn in turns
    ]


def recent_entries(visitor: Visitor | None) -> list[Entry]:
    return entries(list(visitor.turns.order_by("-id")[:SHOWN_TURNS])[::-1]) if visitor else []
