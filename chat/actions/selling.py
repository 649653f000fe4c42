"""The actions on the visitor's own things."""

from typing import Literal

from chat.actions.buying import OFF
from chat.actions.declaring import (
    CONDITION,
    LISTING,
    BaseAction,
    Condition,
    ListingAction,
    Money,
    Part,
    Verb,
)

_TITLE = Part("title", "span")
_AT = Part("amount", "amount")
_ROLES = {
    "price": Part("price", "amount"),
    "condition": CONDITION,
    "place": Part("place", "span"),
    "shipping": Part(
        "shipping_price", "amount", {"yes": {}, "no": {"ships": False}}, sets={"ships": True}
    ),
    "note": Part("notes", "span"),
}
_RETITLING = {
    "title": _TITLE,
    "drop": Part("loses", "words"),
    "with": Part("gains", "span"),
}


class Sell(BaseAction):
    type: Literal["sell"] = "sell"
    title: str | None = None
    price: Money | None = None
    condition: Condition | None = None
    place: str | None = None
    ships: bool | None = None
    shipping_price: Money | None = None
    notes: tuple[str, ...] = ()
    """The rest of what they said, for the description."""
    edit: bool = False
    """Change the form that they are filling in, by these fields alone."""
    loses: str | None = None
    gains: str | None = None
    """A correction of some words of the title or the description, which leaves the others."""

    label = "Sell {title}"
    private = frozenset({"edit", "loses", "gains"})
    rule = (
        "They want to sell or give away their OWN thing; never a checkout. Fill in only what they "
        "said, in their words: the whole title, and in notes all else about the thing. Set edit "
        "when they change what they are SELLING, and give only what changes. To correct part of "
        "its title or description, give the wrong words in loses and the right ones in gains."
    )
    usage = "sell THING (their own), edit (its form). Roles: title, " + ", ".join(_ROLES)
    verbs = (
        Verb("sell", _TITLE, fewest=0, roles=_ROLES),
        Verb("edit", roles=_ROLES | _RETITLING, sets={"edit": True}),
    )


class Manage(ListingAction):
    type: Literal["manage"] = "manage"
    change: Literal["price", "sold", "remove", "relist"]
    amount: Money | None = None
    off: str | None = None

    label = "Change my listing: {change} {refs}"
    private = frozenset({"off"})
    rule = (
        "They reprice their OWN published listing, mark it sold, take it down, or renew or relist "
        "it. refs: their words for it. amount: the new price. off: a reduction as typed."
    )
    usage = "price X | at AMOUNT, sold X, remove X, relist X (their own)"
    verbs = (
        Verb("price", LISTING, roles={"at": _AT, "off": OFF}, sets={"change": "price"}),
        *(
            Verb(change, LISTING, sets={"change": change})
            for change in ("sold", "remove", "relist")
        ),
    )


class Appraise(BaseAction):
    type: Literal["appraise"] = "appraise"
    query: str = ""

    label = "Suggest a price for {query}"
    harmless = True
    rule = "They ask what to charge. query: their thing, or empty for what they are SELLING."
    usage = "value THING (what to charge)"
    verbs = (Verb("value", Part("query", "span"), fewest=0),)
