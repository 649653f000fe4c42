"""The corrections that the review table allows."""

from dataclasses import fields, replace
from decimal import Decimal

from django.db import transaction

from market.errors import Refused
from market.locks import locked_listing
from market.models import Category, Listing
from market.services.listings import Details, edit_listing


@transaction.atomic
def correct_draft(
    *, listing: Listing, title: str, price: Decimal | None, category: Category | None
) -> None:
    """Leaves all else as it is now, photos included."""
    draft = locked_listing(listing.pk)
    if not draft.is_draft:
        raise Refused("This is no longer a draft.")
    details = Details(**{field.name: getattr(draft, field.name) for field in fields(Details)})
    corrected = replace(details, title=title, price=price, category=category)
    edit_listing(listing=listing, details=corrected, photos=list(draft.photos.all()))
