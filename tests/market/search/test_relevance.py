"""Model-labelled queries over the demo catalog. `-s` prints the figures and the misses."""

import csv
from decimal import Decimal
from pathlib import Path

import pytest

from market.demo import load_demo
from market.listings.models import Listing
from market.search import Search, embed_pending, search_listings

pytestmark = pytest.mark.django_db


def share_right(half):
    """A query is right when its first card is, or when it should have no match and has none."""
    with Path(__file__).with_name("queries.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["half"] == half]
    skus = dict(Listing.objects.values_list("pk", "sku"))
    misses = {}
    for row in rows:
        budget = Decimal(row["max_price"]) if row["max_price"] else None
        search = Search(query=row["query"], max_price=budget, sort=row["sort"] or None)
        results = search_listings(search)
        ids = results.ids(0, 1) + (results.near_ids(0, 1) if row["first"] != "-" else [])
        first = skus[ids[0]] if ids else "-"
        if first not in row["first"].split():
            misses[row["query"]] = first
    print(f"\n{half}: {len(rows) - len(misses)} of {len(rows)}; missed {misses}")
    return 1 - len(misses) / len(rows)


@pytest.mark.parametrize("half", ["tune", "held"])
def test_by_word_and_meaning(meaning, half):
    load_demo()
    embed_pending()
    assert share_right(half) >= 0.94


@pytest.mark.parametrize("half", ["tune", "held"])
def test_by_word_alone(half):
    load_demo()
    assert share_right(half) >= 0.86
