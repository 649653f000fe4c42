"""Embedding the listings that lack an embedding."""

import time
from collections.abc import Mapping

import numpy as np
from django.db import connection, transaction
from django.db.models import Max

from market.listings.models import Listing
from market.search import changes
from market.search.embedder import Embedder, Vector, get_embedder, is_enabled, unit
from market.search.models import Embedding
from market.search.titles import checksum

BATCH = 64
TEXT = ("pk", "title", "description")


def pending_count() -> int:
    return changes.count_unembedded() if is_enabled() else 0


def embed_pending(limit: int = BATCH) -> int:
    """Embed up to `limit` listings, newest first, and say how many were tried."""
    if not (embedder := get_embedder()) or not (ids := changes.newest_unembedded(limit)):
        return 0
    rows = list(Listing.objects.filter(pk__in=changes.id_list(ids)).values_list(*TEXT))
    save_vectors({row: _meaning(embedder, row[1], row[2]) for row in rows})
    return len(rows)


@transaction.atomic
def save_vectors(vectors: Mapping[tuple[int, str, str], Vector]) -> None:
    """By the `TEXT` that each was made from. A listing edited meanwhile waits for a new one."""
    current = Listing.objects.filter(pk__in=changes.id_list(row[0] for row in vectors))
    if connection.vendor == "postgresql":
        # Stamps must become visible in order, even with a job runner on every machine.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('market_embedding'))")
        current = current.select_for_update(of=("self",), skip_locked=True)
    unchanged = {row[0]: row for row in current.values_list(*TEXT) if row in vectors}
    stamp = max(time.time_ns(), last_stamp() + 1)
    Embedding.objects.bulk_create(
        Embedding(
            listing_id=pk,
            title_checksum=checksum(unchanged[pk][1]),
            vector=vectors[unchanged[pk]].astype(np.float16).tobytes(),
            stamp=stamp,
        )
        for pk in changes.take_unembedded(unchanged)
    )


def last_stamp() -> int:
    return Embedding.objects.aggregate(last=Max("stamp"))["last"] or 0


def _meaning(embedder: Embedder, title: str, description: str) -> Vector:
    """The title counts twice, so that a long description cannot drown it."""
    vector = embedder.embed(title)
    if not description:
        return vector
    return unit(vector + embedder.embed(f"{title}. {description}"))
