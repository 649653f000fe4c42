"""Judging one API reply against what a case expects."""

from decimal import Decimal
from typing import Any

Json = dict[str, Any]
_ALWAYS_ALLOWED = {"none", "answer"}


def mistake(expect: Json, reply: Json, shown: list[Json]) -> str:
    """What is wrong with the reply, or nothing. `shown` holds the cards last shown before it."""
    got = {action["type"] for action in reply["actions"]}
    if "not" in expect:
        return "".join(f"must not {kind}" for kind in sorted(got & set(expect["not"]))[:1])
    wanted = expect.get("all", [expect])
    kinds = {part["action"] for part in wanted}
    if got - kinds - _ALWAYS_ALLOWED or kinds - got:
        return f"expected {' and '.join(sorted(kinds))}"
    for part in wanted:
        tries = [a for a in reply["actions"] if a["type"] == part["action"]]
        mistakes = [_in_action(part, action, reply["cards"], shown) for action in tries]
        if all(mistakes):
            return mistakes[0]
    return ""


def _in_action(expect: Json, action: Json, cards: list[Json], shown: list[Json]) -> str:
    if expect["action"] == "search":
        return _in_cards(expect, cards)
    named = {card["sku"] for card in cards if card["id"] in action.get("listings", ())}
    for key, wanted in expect.items():
        if key == "shown":
            known = all(-len(shown) <= place < len(shown) for place in wanted)
            right = known and named == {shown[place]["sku"] for place in wanted}
        elif key == "listings":
            right = named == set(wanted)
        else:
            right = key == "action" or _agrees(key, wanted, action.get(key.removesuffix("_has")))
        if not right:
            return f"expected {key} {wanted!r}"
    return ""


def _in_cards(expect: Json, cards: list[Json]) -> str:
    if bool(cards) == bool(expect.get("empty")):
        return "expected no cards" if cards else "expected cards"
    if "first" in expect and cards[0]["sku"] not in expect["first"]:
        return f"expected first one of {expect['first']}, not {cards[0]['sku']}"
    for price in (Decimal(card["price"]) for card in cards):
        if not expect.get("min_price", price) <= price <= expect.get("max_price", price):
            return f"a card at {price} is outside the budget"
    return ""


def _agrees(key: str, wanted: Any, got: Any) -> bool:
    if wanted is None or got is None:
        return wanted is got
    if isinstance(wanted, int | float):
        return Decimal(got) == Decimal(str(wanted))
    if key == "gradient":
        return len(got) == len(wanted) and all(w in g for w, g in zip(wanted, got, strict=True))
    if key.endswith("_has") or key in ("background", "accent"):
        return wanted in got.lower()
    return bool(wanted == got)
