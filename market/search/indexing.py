"""Embedding the listings that lack an embedding."""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import chain, groupby, islice

import numpy as np
from django.db import transaction
from django.db.models import F

from market.core.traffic import POLL_SECONDS, is_serving, wait_for_a_lull
from market.listings.models import Listing
from market.listings.queries import for_sale
from market.search.embedder import Embedder, Vector, get_embedder, is_enabled, new_brake, unit
from market.search.keeper import current_stock, save_stock, stock_at_hand
from market.search.models import Embedding
from market.search.order import Order

BATCH = 256
THREADS = 2
TOGETHER = 192
"""Tokens in one run of the model, in a large store. In a small one a text's vector never varies."""
PATIENCE = 0.004
"""Seconds to wait for a lull, for each token. A site that has none still embeds, slowly."""
WATCH_SECONDS = 0.004
"""A chat message takes longer than this to reach the model, which then finds every core free."""
TEXT = ("pk", "title", "description", "status")
Text = tuple[int, str, str, str]


def pending_count() -> int:
    if not is_enabled():
        return 0
    if stock := stock_at_hand():
        return int(np.count_nonzero(stock.where("embedded", np.invert)))
    return max(for_sale().count() - Embedding.objects.count(), 0)


def embed_pending() -> int:
    """Embed a batch of listings, newest first, and say how many were tried."""
    if not (embedder := get_embedder()):
        return 0
    stock = current_stock()
    waiting = stock.at("id", np.flatnonzero(stock.where("embedded", np.invert)))
    ids = Order(waiting, -waiting).page(0, BATCH)
    if rows := list(Listing.objects.filter(pk__in=ids).values_list(*TEXT)):
        _save(_meanings(embedder, rows, 1 if stock.is_small else TOGETHER))
    if len(rows) == BATCH and not stock.is_small:
        # Or each worker would read the batch again, often while a visitor waits.
        with suppress(OSError):  # The job that saves reports it.
            save_stock(at_once=True)
    return len(rows)


@transaction.atomic
def _save(vectors: Mapping[Text, Vector]) -> None:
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


def _meanings(embedder: Embedder, rows: Sequence[Text], together: int) -> dict[Text, Vector]:
    """The title counts twice, so that a long description cannot drown it."""
    texts = {row: [row[1], f"{row[1]}. {row[2]}"] if row[2] else [row[1]] for row in rows}
    tokens = {text: embedder.tokens(text) for each in texts.values() for text in each}
    lengths, groups = {text: len(each) for text, each in tokens.items()}, list[list[str]]()
    for length, same in groupby(sorted(lengths, key=lengths.__getitem__), lengths.__getitem__):
        while group := list(islice(same, max(together // length, 1))):
            groups.append(group)

    brake = new_brake()

    def encode(group: list[str]) -> list[Vector]:
        """At once on an idle site, else between two requests, and at last whatever goes on."""
        these, patience = [tokens[t] for t in group], PATIENCE * len(group) * lengths[group[0]]
        wait_for_a_lull(patience)
        deadline = time.monotonic() + patience
        while wait_for_a_lull(deadline - time.monotonic(), length=0):
            with suppress(Exception):  # Broken off. A real fault comes again below.
                return embedder.encode_tokens(these, brake)
            time.sleep(POLL_SECONDS)
        return embedder.encode_tokens(these)

    with ThreadPoolExecutor(THREADS) as pool:
        runs = [pool.submit(encode, group) for group in groups]
        for run in runs:
            while not wait([run], POLL_SECONDS if brake.terminate else WATCH_SECONDS).done:
                brake.terminate = is_serving()
    vectors = dict(zip(chain(*groups), chain(*(run.result() for run in runs)), strict=True))
    wait_for_a_lull(PATIENCE * together)
    return {row: unit(np.sum([vectors[text] for text in texts[row]], axis=0)) for row in rows}
