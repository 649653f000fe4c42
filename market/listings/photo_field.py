"""The photo part of the listing form: which are kept, which are new, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from market.accounts.visitors import current_visitor, existing_visitor
from market.core.errors import Refused
from market.core.forms import ids_in
from market.core.text import one_line
from market.listings.models import Listing, Photo
from market.listings.photos import MAX_PHOTOS, TOO_MANY, count_upload, store_photo
from market.listings.queries import usable_photos
from market.rates.limits import requester

STEPS = {"earlier": -1, "later": 1}
BUTTONS = (*STEPS, "remove", "upload")
"""Without JavaScript these send the form, which comes back changed but not saved."""


@dataclass
class ChosenPhotos:
    photos: list[Photo] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    moved: Photo | None = None


def kept_photos(request: HttpRequest, ids: Sequence[int], listing: Listing | None) -> ChosenPhotos:
    chosen = ChosenPhotos(usable_photos(ids, uploader=existing_visitor(request), listing=listing))
    if len(chosen.photos) < len(ids):
        chosen.errors.append(
            "Some photos are no longer here: they waited too long, or this form was already saved."
        )
    return chosen


def posted_photos(request: HttpRequest, listing: Listing | None) -> ChosenPhotos:
    """One bad file costs the visitor only that file."""
    removed = ids_in(request.POST, "remove")
    kept = [pk for pk in ids_in(request.POST, "keep") if pk not in removed]
    chosen = kept_photos(request, kept, listing)
    for upload in request.FILES.getlist("photos"):
        try:
            if len(chosen.photos) >= MAX_PHOTOS:
                raise Refused(TOO_MANY)
            chosen.photos.append(receive_photo(request, upload))
        except Refused as refusal:
            chosen.errors.append(not_added(upload, refusal))
    for name, step in STEPS.items():
        wanted = ids_in(request.POST, name)
        if photo := next((each for each in chosen.photos if each.pk in wanted), None):
            place = chosen.photos.index(photo)
            chosen.photos.insert(max(place + step, 0), chosen.photos.pop(place))
            chosen.moved = photo
    return chosen


def only_arranging(request: HttpRequest) -> bool:
    return any(name in request.POST for name in BUTTONS)


def receive_photo(request: HttpRequest, upload: "UploadedFile[bytes]") -> Photo:
    count_upload(sender=requester(request))
    return store_photo(uploader=current_visitor(request), upload=upload)


def not_added(upload: "UploadedFile[bytes]", refusal: Refused) -> str:
    return f"{one_line(upload.name or '')} was not added. {refusal}"
