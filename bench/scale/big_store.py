"""A store of any size from a file of titles, and things to search it for."""

import csv
import itertools
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from market.listings.attributes.standard import standard_keys

Row = dict[str, str]

COLOURS = ("black", "white", "grey", "red", "blue", "green", "brown", "silver")
ENDINGS = ("must go", "barely used", "great condition", "cheap", "like new", "moving sale")
SENTENCES = (
    "In good condition.",
    "Used for {n} months and well looked after.",
    "A few small marks, nothing that affects its use.",
    "Selling because we are moving.",
    "Bought new {n} weeks ago.",
    "Cash on pickup, evenings and weekends.",
    "From a home without smoke or pets.",
    "The price is firm.",
    "I am also selling: {other}.",
)
TOWNS = (
    "Oakland", "Berkeley", "San Francisco", "San Jose", "Fremont", "Hayward", "Richmond",
    "Concord", "Palo Alto", "Santa Rosa", "Sacramento", "Stockton", "Santa Cruz", "Fresno",
)  # fmt: skip
PLACES = (*(f"{town}, CA" for town in TOWNS), *map(str, range(94501, 94700)))
"""Some of these numbers are no postcode, and stay unresolved as some sellers' places do."""
CONDITIONS = ("new", "like_new", "good", "good", "fair", "")


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ",")
        return [{name.lower(): text or "" for name, text in row.items() if name} for row in rows]


def read_sources(path: Path) -> list[Row]:
    return [row for row in read_rows(path) if row["title"].strip()]


def made_listings(sources: Sequence[Row]) -> Iterator[Row]:
    """Each round through the sources words them anew. A SKU ends in its source's number."""
    chance = random.Random(1)
    numbers = itertools.cycle(chance.sample(range(len(sources)), len(sources)))
    for count, number in enumerate(numbers):
        source = sources[number]
        title = source["title"][:80]
        if count >= len(sources):
            model = f"{chance.choice('ABCDEFGH')}{chance.randrange(1000)}"
            title = f"{title} - {chance.choice(COLOURS)} {model}, {chance.choice(ENDINGS)}"
        text = " ".join(chance.sample(SENTENCES, 3))
        text = text.format(n=chance.randrange(2, 40), other=chance.choice(sources)["title"])
        yield {
            "sku": f"{count}-{number}",
            "title": title,
            "description": source.get("description") or text,
            "price": str(round(float(source.get("price") or 50) * chance.uniform(0.7, 1.3))),
            "category": source.get("category", ""),
            "condition": chance.choice(CONDITIONS),
            "pickup_place": PLACES[int(chance.triangular(0, len(PLACES), 0))],
            "shipping_price": chance.choice(("", "", "0", "5", "12")),
        }


def write_listings(sources: Sequence[Row], size: int, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(next(made_listings(sources))))
        writer.writeheader()
        writer.writerows(itertools.islice(made_listings(sources), size))


def searches(sources: Sequence[Row], typed: Sequence[str]) -> Iterator[tuple[str, Row]]:
    """Without end: the sort of search, and the parameters of the browse page."""
    chance = random.Random(1)
    titles = [re.findall(r"[^\W_]+", row["title"].lower()) or ["desk"] for row in sources]
    words = Counter(itertools.chain(*titles))
    common = [word for word, _ in words.most_common(30)] + ["good", "condition", "used"]
    long = [word for word, _ in words.most_common(500) if len(word) > 4] or common
    categories = sorted({row.get("category", "") for row in sources})
    dated = [name for name in categories if "year" in standard_keys(name)]

    def typo(word: str) -> str:
        at = chance.randrange(1, len(word) - 1) if len(word) > 2 else 0
        return word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]

    while True:
        for query in chance.sample(typed, min(len(typed), 3)):
            yield "From the file of queries", {"q": query}
        yield "Part of a title", {"q": " ".join(chance.choice(titles)[: chance.randint(1, 3)])}
        yield "A whole title", {"q": " ".join(chance.choice(titles))[:200]}
        yield "A typo", {"q": typo(chance.choice(long))}
        yield "A very common word", {"q": chance.choice(common)}
        yield "One letter, or no words", {"q": chance.choice(["", "", "", *"aeisx"])}
        narrowed = {
            "q": chance.choice([*common, *[""] * 10]),
            "max_price": str(chance.choice((20, 100, 500, 5000))),
            "category": chance.choice(["", "", *categories]),
            "sort": chance.choice(("", "price_asc", "price_desc", "newest")),
        }
        yield "Budget, category and sort", narrowed
        nearby = {
            "q": chance.choice([*common, *typed[:30], *[""] * 10]),
            "near": f"{chance.choice(TOWNS)}, CA",
            "radius_km": str(chance.choice((0, 10, 25, 100))),
            "sort": chance.choice(("", "distance", "price_asc")),
        }
        yield "A place and a radius", nearby
        if dated:
            by_field = {"q": chance.choice([*common[:5], ""]), "category": chance.choice(dated)}
            yield "A category's field", by_field | {"field": f"year>={chance.randint(1995, 2015)}"}
        deep = {"q": chance.choice(["", *common[:3]]), "page": str(chance.randrange(10, 3000))}
        yield "A deep page", deep
