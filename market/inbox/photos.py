"""Photos in messages. They are checked like a listing's, and only the two parties can load them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from market.core.errors import Refused
from market.inbox.models import MessagePhoto
from market.listings.images import render_photo
from market.listings.photo_field import not_added
from market.listings.photos import count_upload, remove_files, write_files

MAX_PHOTOS = 4
FOLDER = "messages/"
"""The route that serves listings' photos to everyone matches no name in it."""


@contextmanager
def stored_photos(
    uploads: Sequence["UploadedFile[bytes]"], *, sender: User
) -> Iterator[list[MessagePhoto]]:
    """Unsaved rows whose files are on the disk, so that no transaction waits for them."""
    if len(uploads) > MAX_PHOTOS:
        raise Refused(f"A message can have at most {MAX_PHOTOS} photos.")
    photos = [MessagePhoto() for _ in uploads]
    try:
        for photo, upload in zip(photos, uploads, strict=True):
            count_upload(sender=f"user {sender.pk}")
            try:
                write_files(photo, render_photo(upload), folder=FOLDER)
            except Refused as refusal:
                raise Refused(not_added(upload, refusal)) from refusal
        yield photos
    finally:
        for photo in photos:
            if photo.pk is None:
                remove_files(photo)
