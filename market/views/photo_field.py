"""The photo part of the listing form: which are kept, which are new, which comes first."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.http import HttpRequest

from market.errors import Refused
from market.models import Listing, Photo
from market.queries import usable_photos
from market.services.photos import MAX_PHOTOS, store_photo
from market.text import one_line
from market.visitors import current_visitor, existing_visitor


@dataclass
class ChosenPhotos:
    photos: list[Photo] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def kept_photos(request: HttpRequest, ids: Iterable[int], listing: Listing | None) -> ChosenPhotos:
    return ChosenPhotos(usable_photos(ids, uploader=existing_visitor(request), listing=listing))


def posted_photos(request: HttpRequest, listing: Listing | None) -> ChosenPhotos:
    """One bad file costs the visitor only that file."""
    kept = _ids(request, "keep")
    cover = _ids(request, "cover")
    chosen = kept_photos(request, sorted(kept, key=lambda pk: pk not in cover), listing)
    for upload in request.FILES.getlist("photos"):
        try:
            if len(chosen.photos) >= MAX_PHOTOS:
                raise Refused(f"A listing can have at most {MAX_PHOTOS} photos.")
            chosen.photos.append(store_photo(uploader=current_visitor(request), upload=upload))
        except Refused as refusal:
            chosen.errors.append(f"{one_line(upload.name or '')} was not added. {refusal}")
    return chosen


def _ids(request: HttpRequest, name: str) -> list[int]:
    return [int(pk) for pk in request.POST.getlist(name) if re.fullmatch("[0-9]{1,18}", pk)]
