"""Score search against people's judgements, beside plain BM25."""

import argparse
import csv
import io
import json
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

import numpy as np
from django.core.management import call_command

from bench.figures import table
from bench.store import empty_store

DEPTH = 10
COLUMNS = ("Set", "Search", "nDCG@10", "One half", "Other half", "No result", "Absent, no match")
FORMAT = """{"judged": {QUERY: {SKU: GRADE}}, "absent": [QUERY]}, with grades from 0 to 1. Beside
it is a CSV of the same name, with the columns sku, title, description and price."""

Finder = Callable[[str], tuple[list[str], list[str]]]
"""The SKUs of a query's first matches, and of its first near misses."""


def ndcg(skus: Sequence[str], grades: Mapping[str, float]) -> float:
    """A listing that nobody judged counts as 0."""
    discounts = 1 / np.log2(np.arange(DEPTH) + 2)
    got = [grades.get(sku, 0) for sku in skus[:DEPTH]]
    ideal = sorted(grades.values(), reverse=True)[:DEPTH]
    return float(discounts[: len(got)] @ got / (discounts[: len(ideal)] @ ideal))


def figures(find: Finder, judgements: Path) -> Iterator[str]:
    cases = json.loads(judgements.read_text(encoding="utf-8"))
    shown = {query: [sku for part in find(query) for sku in part] for query in cases["judged"]}
    scores = {query: ndcg(shown[query], grades) for query, grades in cases["judged"].items()}
    for halves in ((0, 1), (0,), (1,)):
        some = [score for text, score in scores.items() if zlib.crc32(text.encode()) % 2 in halves]
        yield f"{mean(some):.3f}" if some else ""
    yield f"{sum(not skus for skus in shown.values())} of {len(shown)}"
    absent = cases.get("absent", ())
    yield f"{sum(not find(query)[0] for query in absent)} of {len(absent)}" if absent else ""


def bm25(listings: Path) -> Finder:
    """SQLite's FTS5 with Porter stems: any word, and the title counts five times."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE t USING fts5(sku UNINDEXED, a, b, tokenize = porter)")
    with listings.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        database.executemany("INSERT INTO t VALUES (:sku, :title, :description)", rows)

    def find(query: str) -> tuple[list[str], list[str]]:
        either = '"' + '" OR "'.join(re.findall(r"\w+", query)) + '"'
        sql = "SELECT sku FROM t(?) ORDER BY bm25(t, 0, 5, 1) LIMIT ?"
        return [row[0] for row in database.execute(sql, (either, DEPTH))], []

    return find


def parley(listings: Path) -> Finder:
    """Makes these the store's only listings, and reads a query as the API does."""
    from market.listings.models import Listing
    from market.search import Search, embed_pending, embedder, search_listings

    Listing.objects.all().delete()
    call_command("import_listings", listings, seller="shop", stdout=io.StringIO())
    if embedder.is_enabled():
        embedder.fetch()
    while embed_pending():
        pass
    skus = dict(Listing.objects.values_list("pk", "sku"))

    def find(query: str) -> tuple[list[str], list[str]]:
        results = search_listings(Search.parse(query))
        matches, near_misses = results.ids(0, DEPTH), results.near_ids(0, DEPTH)
        return [skus[pk] for pk in matches], [skus[pk] for pk in near_misses]

    return find


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.relevance", description=__doc__)
    parser.add_argument("judgements", type=Path, nargs="+", help=f"A JSON file: {FORMAT}")
    paths = parser.parse_args().judgements
    for path in (*paths, *(path.with_suffix(".csv") for path in paths)):
        if not path.is_file():
            parser.error(f"There is no file {path}.")
    with empty_store():
        rows = [
            [path.stem, name, *figures(finder(path.with_suffix(".csv")), path)]
            for path in paths
            for name, finder in (("Parley", parley), ("BM25", bm25))
        ]
    print(table(COLUMNS, rows))


if __name__ == "__main__":
    main()
