"""How much a file may hold, and how much a seller may bring in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.contrib.auth.models import User

MEGABYTE = 2**20
MAX_MEGABYTES = 150
MAX_ROWS = 250_000
MAX_COLUMNS = 1000
MAX_ROW_CHARACTERS = 4_000_000
MAX_WORKBOOK_MEGABYTES = 300
"""Once unpacked."""
MAX_PHOTO_FILES = 100_000
MAX_WAITING_MEGABYTES = 5000
"""Of all the uploads that are not yet imported."""


@dataclass(frozen=True)
class Allowance:
    listings: int | None
    photos: int | None
    """Both count all that the seller has, imported or not."""
    new_categories: int


OPERATOR = Allowance(listings=None, photos=None, new_categories=200)
# Categories are on every page and in the chat's prompt, so a seller chooses among the site's.
SELLER = Allowance(listings=10_000, photos=2000, new_categories=0)


def allowance_of(seller: "User") -> Allowance:
    return OPERATOR if seller.has_perm("importing.import_freely") else SELLER
