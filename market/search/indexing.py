"""Embedding the listings that lack an embedding."""

from collections.abc import Mapping

import numpy as np
from django.db import transaction
from django.db.models import F

from market.listings.models import Listing
from market.listings.queries import for_sale
from market.search.embedder import Embedder, Vector, get_embedder, is_enabled, unit
from market.search.models import Embedding
from market.search.stock import current_stock

BATCH = 64
TEXT = ("pk", "title", "description", "status")


def pending_count() -> int:
    return max(for_sale().count() - Embedding.objects.count(), 0) if is_enabled() else 0


def embed_pending() -> int:
    """Embed a batch of listings, newest first, and say how many were tried."""
    if not (embedder := get_embedder()):
        return 0
    stock = current_stock()
    ids = np.sort(stock.ids[~stock.embedded])[-BATCH:].tolist()
    if rows := Listing.objects.filter(pk__in=ids).values_list(*TEXT):
        save_vectors({row: _meaning(embedder, row[1], row[2]) for row in rows})
    return len(rows)


@transaction.atomic
def save_vectors(vectors: Mapping[tuple[int, str, str, str], Vector]) -> None:
    """By the `TEXT` that each was made from. A listing edited meanwhile waits for a new one."""
    current = Listing.objects.filter(pk__in=[row[0] for row in vectors])
    rows = current.select_for_update(skip_locked=True).values_list(*TEXT)
    embeddings = [
        Embedding(listing_id=row[0], vector=vectors[row].astype(np.float16).tobytes())
        for row in rows
        if row in vectors and row[3] == Listing.Status.ACTIVE
    ]
    Embedding.objects.bulk_create(embeddings, ignore_conflicts=True)
    # Changes nothing, but is logged, so that every process reads these listings again.
    Listing.objects.filter(pk__in=[each.pk for each in embeddings]).update(price=F("price"))


def _meaning(embedder: Embedder, title: str, description: str) -> Vector:
    """The title counts twice, so that a long description cannot drown it."""
    vector = embedder.encode(title)
    return unit(vector + embedder.encode(f"{title}. {description}")) if description else vector
