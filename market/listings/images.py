"""Turns an uploaded picture into clean copies. The uploaded bytes are never stored or served.

A small file can hold a picture that takes most of a gigabyte to decode. So all the processes that
share a data folder decode one small, one medium and one large picture at a time, and the last two
in a process of their own, which gives its memory back by ending.
"""

import io
import logging
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO

from django.conf import settings
from filelock import FileLock, Timeout

from market.core.errors import Refused, TooFast
from market.listings import image_decoder
from market.listings.image_decoder import Renditions

logger = logging.getLogger(__name__)

MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
SMALL_PIXELS = 2_000_000
MEDIUM_PIXELS = 16_000_000
WAIT_SECONDS = 30
DECODE_SECONDS = 60


def render_photo(
    upload: IO[bytes], *, patient: bool = False, transparent: bool = False
) -> Renditions:
    """A `patient` caller waits for its turn however long that takes."""
    if upload.seek(0, io.SEEK_END) > MAX_BYTES:
        raise Refused(f"A photo can be at most {MAX_MEGABYTES} MB.")
    # It is read only within a turn, so that those who wait hold no copy.
    with _turn("small", patient):
        upload.seek(0)
        pixels = image_decoder.count_pixels(upload.read())
        upload.seek(0)
        if pixels <= SMALL_PIXELS:
            return image_decoder.decode(upload.read(), transparent=transparent)
    with _turn("medium" if pixels <= MEDIUM_PIXELS else "large", patient):
        return _decode_apart(upload.read(), transparent)


@contextmanager
def _turn(size: str, patient: bool) -> Iterator[None]:
    lock = FileLock(settings.PARLEY_DATA_DIR / f"{size}-photo.lock")
    try:
        held = lock.acquire(timeout=-1 if patient else WAIT_SECONDS)
    except Timeout:
        refusal = "The site is busy with other photos. Try again in a minute."
        raise TooFast(refusal, wait=timedelta(minutes=1)) from None
    with held:
        yield


def _decode_apart(data: bytes, transparent: bool) -> Renditions:
    options = [image_decoder.TRANSPARENT] if transparent else []
    try:
        decoder = subprocess.run(
            [sys.executable, "-m", image_decoder.__name__, *options],
            cwd=Path(__file__).parents[2],
            input=data,
            capture_output=True,
            timeout=DECODE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Refused("That picture takes too long to read. Try a smaller one.") from None
    if decoder.returncode == image_decoder.REFUSED:
        raise Refused(decoder.stdout.decode())
    if decoder.returncode:
        logger.error(
            "The photo decoder ended with %s: %r", decoder.returncode, decoder.stderr[-500:]
        )
        raise Refused("The site could not read that picture. Try a smaller one.")
    end = 4 + int.from_bytes(decoder.stdout[:4])
    return Renditions(full=decoder.stdout[4:end], thumbnail=decoder.stdout[end:])
