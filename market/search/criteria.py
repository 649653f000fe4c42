"""The one value that describes a search, for the browse page, the API, the chat and alerts."""

import re
from decimal import Decimal
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field

from market.core.budget import take_budget

Sort = Literal["price_asc", "price_desc", "newest", "distance"]
SORTS: tuple[Sort, ...] = get_args(Sort)
DEFAULT_RADIUS_KM = 25.0
MAX_QUERY_LENGTH = 300
OR_BETTER = {
    "like_new_or_better": ("new", "like_new"),
    "good_or_better": ("new", "like_new", "good"),
    "fair_or_better": ("new", "like_new", "good", "fair"),
}

# "No" only after a comma or "with": "No Doubt CD" and "Chanel No 5" are names.
_NOT = re.compile(
    r"(?:,? +(?:(?:but|and) +)?(?:not|without|except|excluding)|(?:,| +with| +but| +and) +no) +"
    r"(?=\S)|(?<=\S) +-(?=[^\W\d_]{2})",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'(?<!\w)["“]([^"“”]*\w[^"“”]*)["”]')


class Search(BaseModel):
    """Hashable. `model_dump(mode="json")` stores it, and `model_validate` reads it back."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    query: str = ""
    """The thing, in the visitor's words. It may hold alternatives: "couch or futon"."""
    required: tuple[str, ...] = ()
    """Each phrase holds for every match. A phrase may hold alternatives: "toyota or honda"."""
    excluded: tuple[str, ...] = ()
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    category: str = ""
    """With its subcategories."""
    fields: tuple[str, ...] = ()
    """Filters on the categories' fields, such as "year>=2005"."""
    unstated: bool = False
    """A listing that has no value for such a field is a match, not a near miss."""
    condition: str = ""
    """A listing's grade, or a key of `OR_BETTER`."""
    ships: bool = False
    place: str = ""
    """A pickup place, as listings spell it."""
    near: tuple[str, ...] = ()
    """Places as typed. A listing may be near any of them."""
    radius_km: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """None is `DEFAULT_RADIUS_KM`, and 0 is that very town."""
    sort: Sort | None = None
    """None is the best match first, or the newest if there are no words to match."""

    @classmethod
    def parse(cls, text: str, **fields: Any) -> Self:
        """Reads a search box: a budget, "not leather" or -leather, and "a quoted phrase".

        A price in `fields` holds together with the text's, so the tighter of the two counts.
        """
        given = cls(**fields)
        budget, text = take_budget(text[:MAX_QUERY_LENGTH])
        query, *excluded = (part.strip(" ,") for part in _NOT.split(text))
        lows = [low for low in (given.min_price, budget.low) if low is not None]
        highs = [high for high in (given.max_price, budget.high) if high is not None]
        return given.but(
            query=_QUOTED.sub(r"\1", query),
            required=(*given.required, *_QUOTED.findall(query)),
            excluded=(*given.excluded, *filter(None, excluded)),
            min_price=max(lows, default=None),
            max_price=min(highs, default=None),
        )

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        return type(self)(**dict(self) | changes)
