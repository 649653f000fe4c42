"""Photos are stored on arrival and attached later, so a form that comes back keeps them."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import IO, Any

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from market.errors import Refused
from market.images import render_photo
from market.models import Listing, Photo, Visitor

MAX_PHOTOS = 8
MAX_WAITING_PER_VISITOR = 40
MAX_WAITING_SIGNED_OUT = 2000
WAITING_LIFE = timedelta(days=7)


def store_photo(*, uploader: Visitor, upload: IO[bytes]) -> Photo:
    waiting = Photo.objects.filter(listing=None)
    waiting.filter(created_at__lt=timezone.now() - WAITING_LIFE).delete()
    if waiting.filter(uploader=uploader).count() >= MAX_WAITING_PER_VISITOR:
        raise Refused(
            f"You have {MAX_WAITING_PER_VISITOR} photos in unfinished listings, which is the limit."
        )
    # Anyone can be a new visitor at will, so signed-out uploads share one allowance of disk.
    if (
        uploader.user_id is None
        and waiting.filter(uploader__user=None).count() >= MAX_WAITING_SIGNED_OUT
    ):
        raise Refused("Please sign in to add photos.")
    renditions = render_photo(upload)
    name = new_photo_name()
    return Photo.objects.create(
        uploader=uploader,
        image=ContentFile(renditions.full, f"{name}.jpg"),
        thumbnail=ContentFile(renditions.thumbnail, f"{name}-small.jpg"),
    )


def new_photo_name() -> str:
    """Unguessable, because a photo's address is all that protects it before it is published."""
    token = secrets.token_hex(16)
    return f"{token[:2]}/{token[2:]}"


def set_photos(*, listing: Listing, photos: Sequence[Photo]) -> None:
    """Make these the listing's photos, in this order."""
    if len(photos) > MAX_PHOTOS:
        raise Refused(f"A listing can have at most {MAX_PHOTOS} photos.")
    listing.photos.exclude(pk__in=[photo.pk for photo in photos]).delete()
    for position, photo in enumerate(photos):
        photo.listing, photo.position, photo.uploader = listing, position, None
    Photo.objects.bulk_update(photos, ["listing", "position", "uploader"])


def delete_files(*, instance: Photo, **kwargs: Any) -> None:
    """Receives post_delete, so that cascades and the admin leave no files behind either."""

    def delete() -> None:
        instance.image.delete(save=False)
        instance.thumbnail.delete(save=False)

    transaction.on_commit(delete, robust=True)
