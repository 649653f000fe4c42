"""Examples of what can be typed. None names a kind of goods, so they suit any catalog."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, Context, Decimal

from chat.transcript import Entry
from market.core.money import format_price
from market.listings.models import Listing

OFFERED_SHARE = Decimal("0.9")


@dataclass(frozen=True)
class Suggestion:
    topic: str
    text: str
    unfinished: bool = False
    """It goes into the message box for the visitor to complete."""
    about: int | None = None
    """The listing that "it" means, whatever the chat has shown since."""


SELL = Suggestion("Sell", "I want to sell my", unfinished=True)
WATCH = Suggestion("Watch", "Tell me when someone lists a", unfinished=True)
RESTYLE = Suggestion("Restyle", "Dark mode with orange buttons")
ANYWHERE = (
    Suggestion("Find", "Show me the newest listings"),
    Suggestion("Haggle", "Would they take 20 for the", unfinished=True),
    WATCH,
    SELL,
    RESTYLE,
)
BESIDE_THE_FORM = (
    Suggestion("Price", "What should I charge?"),
    Suggestion("Add", "Add to the description:", unfinished=True),
    RESTYLE,
)
_SELLERS_ACTIONS = ("sell", "manage", "appraise")


def about_listing(listing: Listing) -> tuple[Suggestion, ...]:
    if not listing.is_for_sale:
        return ANYWHERE
    return (
        *_haggle(listing, "it", about=listing.pk),
        Suggestion("Ask", "Ask the seller when I can see it", about=listing.pk),
        Suggestion("Buy", "I'll take it", about=listing.pk),
        WATCH,
        RESTYLE,
    )


def after(entry: Entry) -> tuple[Suggestion, ...]:
    # A seller has no wish to haggle over their own listing, or one that they price theirs by.
    if any(action["type"] in _SELLERS_ACTIONS for action in entry.turn.actions):
        return BESIDE_THE_FORM if entry.turn.screen.get("sale") else ANYWHERE
    if entry.compared:
        return (Suggestion("Buy", "I'll take the cheaper one"), WATCH, SELL)
    if len(entry.cards) == 1:
        return about_listing(entry.cards[0])
    if entry.cards:
        compare = Suggestion("Compare", "Compare the first two")
        return (compare, *_haggle(entry.cards[0], "the first one"), WATCH)
    return ANYWHERE


def _haggle(listing: Listing, name: str, *, about: int | None = None) -> list[Suggestion]:
    """A round figure a little under the price, where there is one."""
    amount = int(Context(prec=2, rounding=ROUND_DOWN).multiply(listing.price, OFFERED_SHARE))
    if not amount or not listing.is_for_sale:
        return []
    text = f"Would they take {format_price(Decimal(amount))} for {name}?"
    return [Suggestion("Haggle", text, about=about)]
