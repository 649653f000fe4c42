"""Which of its namesakes a text means, going by where the store's other listings are."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from market.places.distances import kilometres
from market.places.gazetteer import Place
from market.places.reading import Reading, read

NEIGHBOURLY_KM = 20
"""Within about this distance, nearer counts for little more."""
FAR_KM = 500
FAR_IF_DOUBTFUL_KM = 100
CITY = 50_000
"""People know a town of this size by its name alone, however far away it is."""
TOWN = 5000
HOME_CURRENCY = 20
"""With nothing else to go by, a town that uses the store's currency counts as so many."""
MAX_VOTERS = 100
ROUNDS = 3


@dataclass(frozen=True)
class Spot:
    """Where some of the store's listings are."""

    latitude: float
    longitude: float
    country: str
    weight: float


def settle(texts: Mapping[str, int], known: Sequence[Spot]) -> dict[str, Place | None]:
    """Resolves texts, given with how often each occurs, by one another and by `known`.

    The commonest texts vote: each spreads its weight over its namesakes, and moves it in each
    round towards those that have company. So their order does not matter.
    """
    # In order, so that names in one block of the gazetteer follow one another.
    readings = {text: read(text) for text in sorted(texts)}
    counts: Counter[Reading] = Counter()
    for text in readings:
        if readings[text].places:
            counts[readings[text]] += texts[text]
    voters = {each: count for each, count in counts.most_common(MAX_VOTERS) if _has_a_say(each)}
    shares = {reading: scores(reading.places, known) for reading in voters}
    for _ in range(ROUNDS if len(voters) > 1 else 0):
        votes = {each: _votes(each, shares[each], voters[each]) for each in voters}
        # Size counts in full here, or two hamlets that happen to be neighbours would win.
        shares = {
            each: scores(each.places, [*known, *_others(votes, each)]) * _sizes(each.places)
            for each in voters
        }
    votes = {each: _votes(each, shares[each], voters[each])[:1] for each in voters}
    chosen = {each: choose(each, [*known, *_others(votes, each)]) for each in counts}
    return {text: chosen.get(reading) for text, reading in readings.items()}


def choose(reading: Reading, spots: Sequence[Spot]) -> Place | None:
    places = [place for place in reading.places if _is_likely(place, reading, spots)]
    return places[int(scores(places, spots).argmax())] if places else None


def scores(places: Sequence[Place], spots: Sequence[Spot]) -> NDArray[np.float64]:
    """Nearness counts most: to win from three times as far, a town must be 80 times as big."""
    if not spots:
        at_home = [HOME_CURRENCY if _pays_as_the_store(place) else 1 for place in places]
        return np.asarray(_sizes(places) * np.sqrt(at_home))
    pull = (_distances(places, spots) + NEIGHBOURLY_KM) ** -2 @ [spot.weight for spot in spots]
    return np.asarray(_sizes(places) * pull)


def _sizes(places: Sequence[Place]) -> NDArray[np.float64]:
    return np.asarray(np.sqrt([place.population + 500.0 for place in places]))


def _is_likely(place: Place, reading: Reading, spots: Sequence[Spot]) -> bool:
    """Keeps a seller's "Old Town" or "Downtown" from a village of that name a continent away."""
    if reading.exact:
        return True
    if place.postcode:
        return _is_in_store_country(place, spots)
    if place.population >= CITY:
        return True
    if not spots:
        return not reading.doubtful and (place.population >= TOWN or _pays_as_the_store(place))
    away = _distances([place], spots).min()
    if reading.doubtful:
        return bool(away < FAR_IF_DOUBTFUL_KM)
    return bool(away < FAR_KM) or (len(reading.places) == 1 and _is_in_store_country(place, spots))


def _has_a_say(reading: Reading) -> bool:
    """Or an "Old Town" and a "Northgate" would vouch for each other's villages."""
    return not reading.doubtful or any(place.population >= CITY for place in reading.places)


def _is_in_store_country(place: Place, spots: Sequence[Spot]) -> bool:
    if not spots:
        return _pays_as_the_store(place)
    return any(spot.country == place.region.country for spot in spots)


def _pays_as_the_store(place: Place) -> bool:
    return bool(place.region.currency == settings.PARLEY_CURRENCY)


def _votes(reading: Reading, shares: NDArray[np.float64], count: int) -> list[Spot]:
    """The likeliest first."""
    weights = shares / shares.sum() * count
    best = ((reading.places[index], weights[index]) for index in np.argsort(-weights)[:8])
    return [Spot(at.latitude, at.longitude, at.region.country, weight) for at, weight in best]


def _others(votes: Mapping[Reading, list[Spot]], reading: Reading) -> Iterable[Spot]:
    return (spot for voter, spots in votes.items() if voter is not reading for spot in spots)


def _distances(places: Sequence[Place], spots: Sequence[Spot]) -> NDArray[np.float64]:
    return kilometres(
        [[place.latitude] for place in places],
        [[place.longitude] for place in places],
        [spot.latitude for spot in spots],
        [spot.longitude for spot in spots],
    )
