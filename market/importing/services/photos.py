"""Gives imported listings their photos. A listing that has some keeps them as they are."""

from django.contrib.auth.models import User

from market.core.errors import Refused
from market.core.text import one_line
from market.importing.parsing.items import Item
from market.importing.report import Report, quoted
from market.importing.services.albums import Album
from market.listings.models import Listing, Photo
from market.listings.photos import create_photo
from market.listings.services import EDITABLE

MAX_NOTES = 5


class PhotoStore:
    def __init__(self, album: Album, seller: User, limit: int | None) -> None:
        self._album, self._limit = album, limit
        self._used = Photo.objects.filter(listing__seller=seller).count() if limit else 0
        self._refusals = 0

    def store(self, item: Item, report: Report) -> list[Photo]:
        """Slow, so done outside the batch's transaction. The photos wait there for a listing."""
        names, _ = self._album.find(item)
        if not names:
            return []
        bare = Listing.objects.filter(status__in=EDITABLE, photos=None)
        if item.listing_id and not bare.filter(pk=item.listing_id).exists():
            return []
        photos = []
        for name in names:
            if self._limit is not None and self._used >= self._limit:
                text = f"Photos were left out, as imports stop at {self._limit:,} for a seller."
                report.note(text, [item.row])
                break
            # A bad one counts too, since reading it costs as much.
            self._used += 1
            try:
                photos.append(create_photo(renditions=self._album.render(name)))
            except Refused as refusal:
                self._refusals += 1
                which = quoted(one_line(name)) if self._refusals <= MAX_NOTES else "A photo"
                report.note(f"{which} was left out. {refusal}", [item.row])
        return photos


def note_missing_photos(items: list[Item], album: Album | None, report: Report) -> None:
    if album is None:
        if any(item.photos for item in items):
            report.note(
                "The file names photos, but none came with it. Links are never fetched: "
                "import it again with the photos, and they are added."
            )
    elif rows := [item.row for item in items if album.find(item)[1]]:
        report.note("A photo is not among those supplied, or several have its name.", rows)
