"""The comparable figure that each listing states, for "which has the lowest mileage?"."""

from collections import Counter
from collections.abc import Sequence

from chat.answering.fields import field_figure
from chat.answering.figures import SIDES, Figure, figures_in
from chat.answering.sentences import sentences
from chat.language.words import keywords, stem
from market.listings.models import Listing

# The first that fits is taken, so "gas mileage" is not the odometer, nor "engine size" any size.
_NAMES = {
    measures: set(keywords(names))
    for measures, names in {
        ("gas mileage",): "economical economy efficient fuel gas mpg",
        ("mileage",): "driven kilometers kilometres km milage mileage miles odometer",
        ("RAM",): "ram",
        ("RAM", "storage"): "memory",
        ("storage",): "disk gb gigs space ssd storage",
        ("year",): "age new newer newest old older oldest recent year younger youngest",
        ("weight",): "heavier heaviest heavy light lighter lightest weigh weight",
        ("width",): "narrow narrower narrowest wide wider widest width",
        ("height",): "height tall taller tallest",
        ("depth",): "deep deeper deepest depth shallower shallowest",
        ("length",): "length long longer longest shorter shortest",
        ("power",): "horsepower hp power watts",
        ("capacity",): "engine liters litres volume",
        ("capacity", "storage"): "capacity",
        ("size",): "big bigger biggest inch large larger largest size small smaller smallest",
    }.items()
}
MEASURED = " ".join(kind for kinds in _NAMES for kind in kinds)
_SCREEN = set(keywords("display screen touchscreen"))
_DEGREE = set(
    keywords(
        "best fewer fewest high higher highest least less low lower lowest many most number worst"
    )
)
_DATING = {"built", "made", "model", "year"}
_SMALL_END = set(
    keywords(
        "fewest least lighter lightest lowest narrower narrowest older oldest shallower shallowest "
        "shorter shortest smaller smallest"
    )
)
_LARGE_END = set(keywords("newer newest younger youngest"))


def measure(words: str, listing: Listing) -> Figure | None:
    """The figure that the listing states for words such as "mileage", "oldest" or "drawers"."""
    titled = figures_in(listing.title)
    stated = titled + [it for each in sentences(listing.description) for it in figures_in(each)]
    named = set(keywords(listing.title))
    asked = set(keywords(words)) - _DEGREE
    wanted, part = kinds_named(asked)
    # "Oldest" asks for the field Year.
    if filled := field_figure(words if part or not wanted else wanted[0], listing):
        return filled
    found = [it for kind in wanted for it in stated if it.measures == kind]
    if wanted == ("year",):  # Not the year of a repair, or of a registration.
        found = [it for it in found if it in titled or _is_beside(it, named | _DATING)]
    elif wanted == ("size",) or part & _SCREEN:  # A description's sizes are often those of parts.
        labels = _SCREEN if part & _SCREEN else part - named or {"size"}
        found = [it for it in stated if it.unit == "cm" and _is_beside(it, labels)]
        found += [it for it in titled if it.unit == "cm" and it.measures == "size"]
        if not part & _SCREEN:  # A shoe's, say.
            found += [it for it in stated if it.measures == "size" and not it.unit]
    elif not wanted or (wanted[0] in SIDES and part - named):
        beside = [it for it in stated if it.measures != "year" and _is_beside(it, part)]
        found = sorted(beside, key=lambda it: (it.measures not in wanted, not it.unit))
    return found[0] if found else None


def ranked(
    words: str, listings: Sequence[Listing], *, most: bool | None = None
) -> dict[Listing, Figure]:
    """The figures in the unit that most of the listings use, the one that the words favour first.

    Without `most`, the words themselves say which end: "lower mileage", "not too big".
    """
    stated = {listing: figure for listing in listings if (figure := measure(words, listing))}
    units = Counter(figure.unit for figure in stated.values())
    usual = max(units, key=units.__getitem__, default=None)
    is_largest = _asks_for_more(words) if most is None else wants_largest(words, most=most)
    alike = (listing for listing in stated if stated[listing].unit == usual)
    order = sorted(alike, key=lambda it: stated[it].value, reverse=is_largest)
    return {listing: stated[listing] for listing in order}


def _asks_for_more(words: str) -> bool:
    is_denied = not {"not", "too"}.isdisjoint(words.casefold().split())
    most = set(keywords(words)).isdisjoint(keywords("fewer less low lower"))
    return wants_largest(words, most=most) != is_denied


def is_measure(words: str) -> bool:
    """As "newer" and "bigger screen" are, but neither "newer tyres" nor "under 80,000 miles"."""
    wanted, others = kinds_named(set(keywords(words)) - _DEGREE - _SCREEN - {"frame"})
    return bool(wanted) and not others


def wants_largest(words: str, *, most: bool) -> bool:
    """Whether the largest value wins. The oldest has the smallest year, and so has the most age."""
    asked = set(keywords(words))
    if asked & (_SMALL_END | _LARGE_END):
        return asked.isdisjoint(_SMALL_END)
    return most == asked.isdisjoint(keywords("age light narrow old small"))


def kinds_named(stems: set[str]) -> tuple[tuple[str, ...], set[str]]:
    """What is measured, and the other words: a part, as in "seat height", or a thing to count."""
    wanted = next((kinds for kinds, names in _NAMES.items() if names & stems), ())
    return wanted, stems.difference(*_NAMES.values())


def _is_beside(figure: Figure, stems: set[str]) -> bool:
    return not stems.isdisjoint(map(stem, figure.neighbours))
