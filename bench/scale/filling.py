"""Short cuts to a large store. These run in the store's own process."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import F, Model

from bench.scale.big_store import made_listings, read_sources
from market.listings.models import Listing
from market.listings.places import locate
from market.listings.queries import categories_named
from market.search.embedder import DIMENSIONS, fetch, get_embedder, unit
from market.search.models import Embedding
from market.watching.models import Sighting

NOISE = 0.02
"""In each dimension. It leaves a cosine of 0.93 with the title's own vector."""


def add_listings(titles: str, size: int) -> None:
    """Carries on from an import, with rows as the importer would have written them."""
    last = Listing.objects.latest("pk")
    fields = {f.attname: f for f in Listing._meta.concrete_fields if not f.primary_key}

    def stored(**values: Any) -> dict[str, Any]:
        return {name: fields[name].get_db_prep_save(v, connection) for name, v in values.items()}

    @cache
    def read(name: str, text: str) -> dict[str, Any]:
        if name == "pickup_place":
            return stored(pickup_place=text, **locate(text))
        if name == "category":
            return stored(category_id=next((each.pk for each in categories_named(text)), None))
        return stored(**{name: Decimal(text) if text else None})

    def rows() -> Iterator[list[Any]]:
        row = stored(**{name: getattr(last, name) for name in fields})
        made = made_listings(read_sources(Path(titles)))
        for at, listing in enumerate(itertools.islice(made, imported, size)):
            for name in ("pickup_place", "category", "price", "shipping_price"):
                row |= read(name, listing.pop(name))
            row |= listing | stored(published_at=last.published_at + timedelta(microseconds=at))
            yield list(row.values())

    imported = Listing.objects.count()
    _insert(Listing, [field.column or "" for field in fields.values()], rows())
    with connection.cursor() as cursor:  # Or the job runner would take them all for news.
        cursor.execute(
            f"INSERT INTO {Sighting._meta.db_table} (listing_id, price, seen_at) "
            "SELECT id, price, updated_at FROM market_listing"
        )


def lend_vectors(titles: str) -> None:
    """Gives each listing the vector of the title that it was made from, moved a little."""
    fetch()
    embedder, sources = get_embedder(), read_sources(Path(titles))
    assert embedder
    noise = np.random.default_rng(1).normal(0, NOISE, (1009, DIMENSIONS)).astype(np.float32)
    encode = cache(embedder.encode)

    def lent(pk: int, sku: str) -> bytes:
        vector = encode(sources[int(sku.partition("-")[2])]["title"]) + noise[pk % len(noise)]
        return unit(vector).astype(np.float16).tobytes()

    listings = Listing.objects.order_by("pk").values_list("pk", "sku")
    _insert(Embedding, ["listing_id", "vector"], ((pk, lent(pk, sku)) for pk, sku in listings))
    if connection.vendor == "postgresql":  # As autovacuum soon would.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def forget_vectors(count: int) -> None:
    """Leaves the newest listings to the job runner."""
    newest = Listing.objects.order_by("-pk").values_list("pk", flat=True)[count - 1]
    Embedding.objects.filter(pk__gte=newest).delete()
    Listing.objects.filter(pk__gte=newest).update(price=F("price"))


def _insert(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    into = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    rows = iter(rows)
    while batch := list(itertools.islice(rows, 50_000)):
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                    for row in batch:
                        copy.write_row(row)
            else:
                marks = ", ".join(["%s"] * len(columns))
                cursor.execute("PRAGMA cache_size = -500000")
                cursor.executemany(f"INSERT INTO {into} VALUES ({marks})", batch)
