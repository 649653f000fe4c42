"""Photos are stored on arrival and attached later, so a form that comes back keeps them."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import IO, Any

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from market.accounts.models import Visitor
from market.core.errors import Refused
from market.listings.image_decoder import Renditions
from market.listings.images import render_photo
from market.listings.models import Listing, Photo
from market.rates.limits import count_request

MAX_PHOTOS = 10
TOO_MANY = f"A listing can have at most {MAX_PHOTOS} photos."
MAX_UPLOADS_PER_HOUR = 200
MAX_WAITING_PER_VISITOR = 50
MAX_WAITING_SIGNED_OUT = 2000
WAITING_LIFE = timedelta(days=7)


def count_upload(*, sender: str) -> None:
    """Bad files count too, since reading them costs as much."""
    refusal = f"You can upload {MAX_UPLOADS_PER_HOUR} photos an hour. Try again later."
    count_request(
        key=f"uploads {sender}",
        limit=MAX_UPLOADS_PER_HOUR,
        window=timedelta(hours=1),
        refusal=refusal,
    )


def store_photo(*, uploader: Visitor, upload: IO[bytes]) -> Photo:
    waiting = Photo.objects.filter(listing=None)
    # Anyone can be a new visitor at will, so signed-out uploads share one allowance of disk.
    if (
        uploader.user_id is None
        and waiting.filter(uploader__user=None).count() >= MAX_WAITING_SIGNED_OUT
    ):
        raise Refused("Please sign in to add photos.")
    renditions = render_photo(upload)
    # The oldest make room, because nobody can reach the photos of a form that they left.
    surplus = waiting.filter(uploader=uploader).order_by("-id")[MAX_WAITING_PER_VISITOR - 1 :]
    waiting.filter(pk__in=list(surplus.values_list("pk", flat=True))).delete()
    return create_photo(renditions=renditions, uploader=uploader)


def create_photo(*, renditions: Renditions, uploader: Visitor | None = None) -> Photo:
    """A photo that waits for its listing. No limit is checked."""
    photo = Photo(uploader=uploader)
    write_files(photo, renditions)
    photo.save()
    return photo


def write_files(photo: Any, renditions: Renditions, *, folder: str = "") -> None:
    """Gives a listing's or a message's photo its two files. The row is not saved."""
    name = folder + new_photo_name()
    photo.image.save(f"{name}.jpg", ContentFile(renditions.full), save=False)
    photo.thumbnail.save(f"{name}-small.jpg", ContentFile(renditions.thumbnail), save=False)


def remove_files(photo: Any) -> None:
    photo.image.delete(save=False)
    photo.thumbnail.delete(save=False)


def delete_abandoned_photos() -> None:
    Photo.objects.filter(listing=None, created_at__lt=timezone.now() - WAITING_LIFE).delete()


def new_photo_name() -> str:
    """Unguessable, because a photo's address is all that protects it before it is published."""
    token = secrets.token_hex(16)
    return f"{token[:2]}/{token[2:]}"


def set_photos(*, listing: Listing, photos: Sequence[Photo]) -> None:
    """Make these the listing's photos, in this order."""
    if len(photos) > MAX_PHOTOS:
        raise Refused(TOO_MANY)
    # The same form, sent twice at once, must not take the first listing's photos for a second.
    ids = [photo.pk for photo in photos]
    free = Photo.objects.filter(Q(listing=None) | Q(listing=listing), pk__in=ids)
    if free.update(listing=listing) < len(ids):
        raise Refused("This form was already saved. Look in My listings.")
    listing.photos.exclude(pk__in=ids).delete()
    for position, photo in enumerate(photos):
        photo.listing, photo.position, photo.uploader = listing, position, None
    Photo.objects.bulk_update(photos, ["listing", "position", "uploader"])


def delete_files(*, instance: Any, **kwargs: Any) -> None:
    """Receives a photo's post_delete, so that cascades and the admin leave no files either."""
    transaction.on_commit(lambda: remove_files(instance), robust=True)
