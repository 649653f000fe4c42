"""The actions that look for things."""

from typing import Any, Literal

from pydantic import Field

from chat.actions.declaring import (
    CONDITION,
    BaseAction,
    ByCode,
    Condition,
    Money,
    Part,
    Verb,
    naming,
)
from chat.language.quantities import kilometres, with_leeway

Sort = Literal["price_asc", "price_desc", "newest", "distance"]
HERE = "me"
"""The place in "near me"."""

_SORTS = {
    "cheapest": "price_asc",
    "dearest": "price_desc",
    "newest": "newest",
    "nearest": "distance",
}
_THING = Part("query", "words")
_ROLES = {
    "with": Part("required", "span"),
    "not": Part("excluded", "span"),
    "min": Part("min_price", "amount"),
    "max": Part("max_price", "amount"),
    "around": Part("max_price", "amount", convert=with_leeway),
    "near": Part("near", "span", naming("near", [HERE])),
    "in": Part("near", "span", sets={"radius_km": 0}),
    "within": Part("radius_km", "span", convert=kilometres, otherwise="wishes"),
    "condition": CONDITION,
    "ships": Part(sets={"ships": True}),
    "sort": Part(choices={word: {"sort": sort} for word, sort in _SORTS.items()}),
    "wish": Part("wishes", "span"),
}


class Wanted(BaseAction):
    """What a search and a watch share."""

    query: str = ""
    required: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    min_price: Money | None = None
    max_price: Money | None = None
    category: ByCode[str | None] = None
    place: ByCode[str | None] = None
    """Only the browse page sets these two."""
    fields: ByCode[tuple[str, ...]] = ()
    """Filters such as "year>=2005", which acting makes of what is required or wished."""
    unstated: ByCode[bool] = False
    near: tuple[str, ...] = ()
    radius_km: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """0 means in that very town."""
    condition: Condition | None = None
    ships: bool = False
    sort: Sort | None = None
    wishes: tuple[str, ...] = ()
    """Requirements that no search can apply."""

    def public(self) -> dict[str, Any]:
        return super().public() | {"near": " or ".join(self.near) or None}


class Search(Wanted):
    type: Literal["search"] = "search"
    refine: bool = False
    """Keep the previous search, and change it by these fields."""
    drop: tuple[str, ...] = ()
    """Words of the previous search, or price, place, condition or shipping, that no longer hold."""
    also: bool = False
    """What is new widens the previous search: the place or words that it would replace stay."""
    same: bool = False
    """Another thing, with the previous search's budget, place, condition, shipping and order."""
    more: bool = False

    label = "Search for {query} {required}"
    harmless = True
    private = frozenset({"refine", "drop", "also", "same", "more"})
    rule = (
        "They want a kind of thing. The query is the thing with its brand, model, colour and "
        "size, without prices or filler, and is empty for browsing; for a need, name the product. "
        "required: other words of theirs that must hold, such as “Sony or LG”. excluded: words "
        "that must not. near: places as typed, or “me”; radius_km is 0 for “in” a town. ships: "
        "only what is sent by post. wishes: requirements that no word in a listing settles, such "
        "as “reliable”. Set refine when they change the LAST SEARCH and keep its thing: give only "
        "what is new, and in drop its words that no longer hold, or price, place, condition or "
        "shipping. Set also when the new place or words are to count as well as those that they "
        "would replace (“Honda too”). Set same when they want another thing and say that the rest "
        "stays. Set more for its next cards."
    )
    usage = (
        "search WORDS, refine (the last search), more (its next cards). Roles: with, not, min, "
        "max, around, near, in, within, condition, ships, sort cheapest/dearest/newest/nearest, "
        "wish, drop, also, same"
    )
    verbs = (
        Verb("search", _THING, fewest=0, roles=_ROLES | {"same": Part(sets={"same": True})}),
        Verb(
            "refine",
            roles=_ROLES | {"drop": Part("drop", "words"), "also": Part(sets={"also": True})},
            sets={"refine": True},
        ),
        Verb("more", sets={"refine": True, "more": True}),
    )


class Watch(Wanted):
    type: Literal["watch"] = "watch"
    sort: ByCode[Sort | None] = None

    label = "Watch for {query} {required}"
    rule = "They want an alert when something is listed. With no query, it is for the LAST SEARCH."
    usage = "watch WORDS (alert)"
    verbs = (Verb("watch", _THING, fewest=0, roles=_ROLES),)
