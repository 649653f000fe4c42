"""A search as it is saved."""

import json
from functools import lru_cache

from django.contrib.auth.models import User

from market.browsing import parts_of, search_from
from market.core.errors import Refused
from market.listings.places import resolve
from market.search import Search
from market.watching.models import SavedSearch


def lasting(search: Search) -> Search:
    """With its places written out, so that "Portland" stays the same one as the store changes."""
    labels = []
    for text in search.near:
        if (place := resolve(text)) is None:
            raise Refused(f"We know no town or postcode “{text}”. Add its state or country.")
        labels.append(place.label)
    return search.but(near=tuple(dict.fromkeys(labels)), sort=None)


def label_of(search: Search) -> str:
    limits = [part.label for part in parts_of(search) if part.name != "query"]
    return ", ".join([f"“{search.query}”" if search.query else "Everything", *limits])


def stored_search(saved: SavedSearch) -> Search | None:
    """None if it has a filter that the site no longer takes."""
    return _read(json.dumps(saved.filters))


@lru_cache(maxsize=16384)
def _read(filters: str) -> Search | None:
    """Each new listing needs them all again, and a form takes a millisecond."""
    try:
        return search_from(json.loads(filters))
    except Refused:
        return None


def saved_as(user: User, search: Search) -> SavedSearch | None:
    """Compared by meaning: "bike under 100" may be stored just as it was typed."""
    wanted = lasting(search)
    own = SavedSearch.objects.filter(user=user)
    return next((saved for saved in own if stored_search(saved) == wanted), None)
