"""The memory that eight 50-megapixel photos take, sent at once: python -m bench.photos"""

import io
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from django.conf import settings
from PIL import Image

from market.listings.images import render_photo

WORKERS = 2
PHOTOS_EACH = 4
THREADS = ThreadPoolExecutor(PHOTOS_EACH)
"""They outlive the work, as a web worker's do."""


def picture() -> bytes:
    file = io.BytesIO()
    Image.radial_gradient("L").resize((8660, 5773)).convert("RGB").save(file, "WEBP", method=0)
    return file.getvalue()


def work(data: bytes) -> None:
    list(THREADS.map(lambda _: render_photo(io.BytesIO(data), patient=True), range(PHOTOS_EACH)))


def megabytes() -> int:
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total // 10**6


def main() -> None:
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(1, fork) as maker:
        data = maker.submit(picture).result()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(WORKERS, fork) as workers:
        settings.configure(PARLEY_DATA_DIR=Path(folder))
        workers.submit(os.getpid).result()
        before = peak = megabytes()
        start = time.monotonic()
        jobs = [workers.submit(work, data) for _ in range(WORKERS)]
        while not all(job.done() for job in jobs):
            peak = max(peak, megabytes())
            time.sleep(0.05)
        for job in jobs:
            job.result()
        seconds = time.monotonic() - start
        print(f"{before} MB before, {peak} at the peak, {megabytes()} after, in {seconds:.0f} s")


if __name__ == "__main__":
    main()
