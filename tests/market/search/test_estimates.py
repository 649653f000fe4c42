"""What only a large store does, with the bound for "large" lowered."""

import numpy as np
import pytest

from market.search import Search, embed_pending, embedder, search_listings
from market.search.keeper import current_stock
from market.search.models import Embedding
from market.search.vectors import cosines
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db
COLOURS = ("Black", "White", "Red", "Green", "Brown", "Blue")
THINGS = ("sofa", "road bike", "lawn mower", "oak desk", "espresso machine", "violin", "tent")
QUERIES = ("couch", "red bike", "something to cut the grass", "pink tent", "make coffee", "cello")


@pytest.fixture
def be_large(meaning, monkeypatch):
    for thing in THINGS:
        for colour in COLOURS:
            make_listing(f"{colour} {thing}")
    embed_pending()
    return lambda: monkeypatch.setattr("market.search.stock.MEASURED", 10)


def test_the_nearest_are_measured_and_the_results_stay_the_same(be_large):
    def shown(query):
        results = search_listings(Search(query=query))
        return results.count, results.ids(0, 1), results.near_ids(0, 1)

    exactly = list(map(shown, QUERIES))
    be_large()
    assert list(map(shown, QUERIES)) == exactly
    stock, vector = current_stock(), embedder.get_embedder().embed("couch")
    exact = cosines(stock.vectors(np.flatnonzero(stock.live)), vector)
    error = abs(stock.closeness(vector) - exact)
    assert error[exact.argsort()[-6:]].max() < 1e-6 < error.max()


def test_texts_embedded_together_get_nearly_their_own_vectors(be_large):
    def vectors():
        stored = Embedding.objects.order_by("pk").values_list("vector", flat=True)
        return np.array([np.frombuffer(each, np.float16) for each in stored], np.float32)

    alone = vectors()
    Embedding.objects.all().delete()
    be_large()
    assert embed_pending() == len(alone)
    assert (vectors() * alone).sum(axis=1).min() > 0.97
