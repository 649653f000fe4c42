"""The vocabulary: everything that a message can ask for, whichever tier reads it.

A tier names listings in `refs`: an L-ref, a position such as "second", or the visitor's own words.
`chat.acting.references` turns those into `listings`. This module imports no Django.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, TypeAdapter

MAX_ACTIONS = 3
MAX_COMPARED = 4
MAX_AMOUNT = Decimal("99999999.99")

Money = Annotated[
    Decimal,
    Field(ge=0, le=MAX_AMOUNT, allow_inf_nan=False),
    PlainSerializer(lambda amount: f"{amount:.2f}", return_type=str, when_used="json"),
]
Sort = Literal["price_asc", "price_desc", "newest"]
Slot = Literal["logo", "headline", "tagline"]
Section = Literal["banner", "categories", "photos", "footer"]
Topic = Literal["payment", "delivery", "returns", "fees", "help"]
Page = Literal["orders", "inbox", "listings"]


class BaseAction(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str | None = None


class ListingAction(BaseAction):
    refs: tuple[str, ...] = ()
    listings: tuple[int, ...] = ()


class Search(BaseAction):
    type: Literal["search"] = "search"
    query: str = ""
    min_price: Money | None = None
    max_price: Money | None = None
    sort: Sort | None = None
    refine: bool = False
    """Keep the previous search, and add these words and limits to it."""

    def after(self, last: "Search | None") -> "Search":
        """The search to run. A new limit replaces an earlier one that contradicts it."""
        query, low, high, sort = self.query, self.min_price, self.max_price, self.sort
        if self.refine and last:
            query = " ".join(dict.fromkeys([*query.split(), *last.query.split()]))
            sort = sort or last.sort
            if high is None and last.max_price is not None and (not low or low < last.max_price):
                high = last.max_price
            if low is None:
                low = last.min_price
        if low and high is not None and low > high:
            low = None
        return Search(query=query, min_price=low, max_price=high, sort=sort)


class Show(ListingAction):
    type: Literal["show"] = "show"


class Compare(ListingAction):
    type: Literal["compare"] = "compare"


class Checkout(ListingAction):
    type: Literal["checkout"] = "checkout"


class Offer(ListingAction):
    type: Literal["offer"] = "offer"
    amount: Money | None = None


class Message(ListingAction):
    type: Literal["message"] = "message"


class Sell(BaseAction):
    type: Literal["sell"] = "sell"
    title: str | None = None
    price: Money | None = None


class Watch(BaseAction):
    type: Literal["watch"] = "watch"
    query: str = ""
    max_price: Money | None = None


class Theme(BaseAction):
    """Colours arrive as the visitor's words and leave as a CSS name or hex."""

    type: Literal["theme"] = "theme"
    mode: Literal["dark", "light"] | None = None
    background: str | None = None
    gradient: tuple[str, ...] | None = None
    accent: str | None = None
    text_size: Literal["larger", "smaller"] | None = None


class Text(BaseAction):
    type: Literal["text"] = "text"
    slot: Slot
    value: str


class Hide(BaseAction):
    type: Literal["hide"] = "hide"
    section: Section


class Unhide(BaseAction):
    type: Literal["unhide"] = "unhide"
    section: Section


class Undo(BaseAction):
    type: Literal["undo"] = "undo"


class Reset(BaseAction):
    type: Literal["reset"] = "reset"


class Answer(BaseAction):
    type: Literal["answer"] = "answer"
    topic: Topic


class Open(BaseAction):
    type: Literal["open"] = "open"
    page: Page


class Nothing(BaseAction):
    type: Literal["none"] = "none"


Action = (
    Search | Show | Compare | Checkout | Offer | Message | Sell | Watch
    | Theme | Text | Hide | Unhide | Undo | Reset | Answer | Open | Nothing
)  # fmt: skip

ACTIONS: TypeAdapter[list[Action]] = TypeAdapter(
    list[Annotated[Action, Field(discriminator="type")]]
)


def listing_ref(text: str) -> int | None:
    """The id in an L-ref such as "L12"."""
    match = re.fullmatch(r"[Ll]([0-9]{1,9})", text.strip())
    return int(match[1]) if match else None


def public_fields(action: Action) -> dict[str, Any]:
    """The action as the API reports it."""
    return action.model_dump(mode="json", exclude={"refs", "refine"})


def joined(actions: Iterable[Action]) -> tuple[Action, ...]:
    """Themes together describe one look, and checkouts one purchase, so each kind becomes one."""
    result: list[Action] = []
    for action in actions:
        at = next((i for i, other in enumerate(result) if other.type == action.type), None)
        earlier = None if at is None else result[at]
        if at is not None and isinstance(earlier, Theme):
            result[at] = earlier.model_copy(update=action.model_dump(exclude_none=True))
        elif at is not None and isinstance(earlier, Checkout) and isinstance(action, Checkout):
            result[at] = Checkout(refs=earlier.refs + action.refs)
        else:
            result.append(action)
    return tuple(result)
