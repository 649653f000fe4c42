"""Embedding the listings that lack an embedding."""

import time
import zlib

import numpy as np
from django.db import connection, transaction
from django.db.models import Max, QuerySet

from market.models import Listing
from market.queries import for_sale
from market.search.embedder import Encoder, Vector, get_embedder, is_enabled, unit
from market.search.models import Embedding

BATCH = 64


def pending_count() -> int:
    return _pending().count() if is_enabled() else 0


def embed_pending(limit: int = BATCH) -> int:
    """Embed up to `limit` listings, newest first, and say how many were tried."""
    if not (embedder := get_embedder()):
        return 0
    rows = list(_pending().order_by("-pk").values_list("pk", "title", "description")[:limit])
    if not rows:
        return 0
    vectors = {row: _meaning(embedder.encoder, row[1], row[2]) for row in rows}
    with transaction.atomic():
        current = _pending().filter(pk__in=[pk for pk, _, _ in rows])
        if connection.vendor == "postgresql":
            # Stamps must become visible in order, even with a job runner on every machine.
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(hashtext('market_embedding'))")
            current = current.select_for_update(of=("self",), skip_locked=True)
        last = Embedding.objects.aggregate(last=Max("stamp"))["last"] or 0
        stamp = max(time.time_ns(), last + 1)
        # A listing edited meanwhile is no longer among the vectors, and waits for the next round.
        Embedding.objects.bulk_create(
            Embedding(
                listing_id=row[0],
                title_checksum=checksum(row[1]),
                vector=vectors[row].astype(np.float16).tobytes(),
                stamp=stamp,
            )
            for row in current.values_list("pk", "title", "description")
            if row in vectors
        )
    return len(rows)


def checksum(title: str) -> int:
    return zlib.crc32(title.encode())


def _pending() -> QuerySet[Listing]:
    return for_sale().exclude(pk__in=Embedding.objects.values("pk"))


def _meaning(encoder: Encoder, title: str, description: str) -> Vector:
    """The title counts twice, so that a long description cannot drown it."""
    vector = encoder.encode(title)
    return unit(vector + encoder.encode(f"{title}. {description}")) if description else vector
