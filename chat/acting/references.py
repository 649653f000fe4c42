"""Resolving "it", "the second one" or a name to listings, from the screen and the database."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chat.actions import listing_ref
from chat.actions.buying import MAX_COMPARED
from chat.actions.finding import Wanted
from chat.actions.state import Screen
from chat.answering.quantities import is_measure, ranked
from chat.language.pointers import Pointer, at_places, read_pointer
from chat.language.words import keywords
from market.core.amounts import find_amounts
from market.listings.models import Listing
from market.listings.queries import listings_by_id
from market.search import (
    Search,
    best_named,
    holds_every_word,
    is_titled,
    search_listings,
    thing_named,
)

_CANDIDATES = 12


@dataclass(frozen=True)
class Found:
    """Several listings are a question to the visitor, unless several were meant."""

    listings: Sequence[Listing] = ()
    name: str = ""
    several_meant: bool = False
    is_guess: bool = False
    """They fit only part of the name, as a Canon camera fits "the Nikon camera"."""

    @property
    def only(self) -> Listing | None:
        """The one listing that was meant, when there is no doubt of it."""
        return self.listings[0] if len(self.listings) == 1 and not self.is_guess else None


def resolve(ref: str, screen: Screen, *, comparing: bool = False) -> Found:
    if (number := listing_ref(ref)) and (known := listings_by_id([number])):
        return Found(known)
    pointer = read_pointer(ref)
    if pointer.places and not (pointer.price or pointer.name):
        # Among two cards, "the 3" is the Hero 3.
        if (placed := _by_position(pointer, screen)) or not (ref.isdigit() and screen.shown):
            return Found(listings_by_id(placed), several_meant=True)
        return Found(_titled(ref, listings_by_id(screen.shown)))
    known = listings_by_id(dict.fromkeys((*screen.shown, *screen.focus, *screen.earlier)))
    shown = [listing for listing in known if listing.pk in screen.shown]
    focus = [listing for pk in screen.focus for listing in known if listing.pk == pk]
    earlier = [listing for listing in known if listing not in (*shown, *focus)]
    if priced := _at_the_price(ref, pointer, shown):
        return Found(priced)
    several = focus if len(focus) > 1 else shown or focus
    if pointer.name:
        fitting = _by_measure(pointer.name, several) or _at_the_price(ref, pointer, earlier)
        if fitting and not _titled(pointer.name, [*shown, *focus]):
            return Found(fitting)
        return _by_name(pointer, shown, focus, earlier, screen.search)
    if pointer.price:
        return Found(_by_price(pointer, several))
    # "I'll take them" may be one pair of headphones.
    if pointer.group and (comparing or len(focus) != 1 or "both" in ref.lower()):
        return Found(several, several_meant=True)
    if pointer.other:
        return Found([listing for listing in shown if listing not in focus])
    # While they are selling, "it" is their own thing, whatever cards are still in the chat.
    return Found(focus if screen.subject == "sale" else focus or shown)


def among(ref: str, options: list[Listing], screen: Screen) -> Found:
    """Those that an answer to "which one?" leaves. It never means a listing beyond them."""
    pointer, ids = read_pointer(ref), tuple(listing.pk for listing in options)
    if number := listing_ref(ref):
        return Found([listing for listing in options if listing.pk == number])
    if priced := _at_the_price(ref, pointer, options):
        return Found(priced)
    if name := pointer.name:
        options = [each for each in options if holds_every_word(name, each) or _is_in(each, name)]
        options = options and (best_named(name, options) or options)
    if pointer.price:
        return Found(_by_price(pointer, options))
    if pointer.places and not name and set(ids) <= set(screen.shown):
        picked = _by_position(pointer, replace(screen, focus=ids, subject="choice"))
        return Found([listing for listing in options if listing.pk in picked], several_meant=True)
    if pointer.places:
        return Found(at_places(pointer.places, options), several_meant=True)
    return Found(options, several_meant=pointer.group)


def _at_the_price(ref: str, pointer: Pointer, listings: list[Listing]) -> list[Listing]:
    prices = {a.value for a in find_amounts(ref) if a.certain or a.figure == pointer.name}
    return [listing for listing in listings if listing.price in prices]


def _by_measure(name: str, listings: list[Listing]) -> list[Listing]:
    """Where too few say their age, "the older one" may be any. "The big one" may be a title's."""
    if not is_measure(name):
        return []
    if len(order := list(ranked(name, listings))) > 1:
        return order[:1]
    return [] if any(holds_every_word(name, listing) for listing in listings) else listings


def _by_position(pointer: Pointer, screen: Screen) -> list[int]:
    """Cards keep their numbers, withdrawn ones too. Only "the first" may mean a table's first."""
    picked = at_places(pointer.places, screen.shown or screen.focus)
    is_narrowed = screen.subject in ("comparison", "choice")
    if not is_narrowed or pointer.numbered or set(picked) & set(screen.focus):
        return picked
    return at_places(pointer.places, screen.focus) or picked


def _by_name(
    pointer: Pointer,
    shown: list[Listing],
    focus: list[Listing],
    earlier: list[Listing],
    search: Wanted | None,
) -> Found:
    name = pointer.name
    results = search_listings(Search(query=name, sort=pointer.price))
    on_screen = [
        listing
        for listing in dict.fromkeys([*shown, *focus])
        if listing.pk in results or holds_every_word(name, listing) or _is_in(listing, name)
    ]
    found = listings_by_id(results.ids(0, _CANDIDATES))
    if pointer.price:
        return Found(_by_price(pointer, on_screen if len(on_screen) > 1 else found), name)
    if pointer.places:
        return Found(at_places(pointer.places, on_screen or found), name, several_meant=True)
    if pointer.group:
        return Found((on_screen or found)[:MAX_COMPARED], name, several_meant=True)
    if pointer.other:
        return Found([listing for listing in found if listing not in focus], name)
    if len(placed := [listing for listing in on_screen if _is_in(listing, name)]) == 1:
        return Found(placed, name)
    found += [it for it in earlier if it.pk in results] + _titled(name, earlier)
    if shown and not thing_named(name):
        # Among speakers, "the waterproof one" is no tent, and among sofas "the Ikea one" no desk.
        further = _further_results(name, search) if search and search.query else []
        found = _titled(name, further) or _titled(name, found)
    fitting = list(dict.fromkeys([*on_screen, *found]))
    if not fitting:
        close = listings_by_id(results.near_ids(0, _CANDIDATES))
        return Found(
            best_named(name, list(dict.fromkeys([*focus, *shown, *close]))), name, is_guess=True
        )
    best = best_named(name, fitting) or fitting
    for nearer in (focus, shown, earlier):
        if seen := [listing for listing in best if listing in nearer]:
            return Found(seen, name)
    return Found(best, name)


def _further_results(name: str, search: Wanted) -> list[Listing]:
    narrower = Search(query=search.query, required=(name,))
    return listings_by_id(search_listings(narrower).ids(0, _CANDIDATES))


def _titled(name: str, listings: list[Listing]) -> list[Listing]:
    return [listing for listing in listings if is_titled(name, listing.title)]


def _is_in(listing: Listing, name: str) -> bool:
    """A card also answers to its town: "the one in Leeds"."""
    town = set(keywords(listing.town.partition(",")[0]))
    rest = " ".join(word for word in name.split() if not set(keywords(word)) <= town)
    is_said = bool(town) and town <= set(keywords(name))
    return is_said and (not rest or holds_every_word(rest, listing))


def all_named(name: str) -> list[Listing]:
    """Every listing of a kind, as in "compare the laptops"."""
    return listings_by_id(search_listings(Search(query=name)).ids(0, MAX_COMPARED))


def _by_price(pointer: Pointer, listings: list[Listing]) -> list[Listing]:
    prices = sorted({listing.price for listing in listings}, reverse=pointer.price == "price_desc")
    wanted = at_places(pointer.places or (0,), prices)
    return [listing for listing in listings if listing.price in wanted]
