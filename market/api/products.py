"""A listing in a reply: a card in a list, and a product by itself."""

from datetime import datetime
from typing import Self

from django.conf import settings
from pydantic import BaseModel

from market.api.fields import Condition, Link, ListingStatus, Money, Person, Written, about
from market.content.queries import site_settings
from market.listings import models
from market.listings.attributes import values
from market.listings.attributes.schema import Fact, Schema
from market.moderation.queries import hold_reasons
from market.selling.expiry import expiry_of


class FieldValue(BaseModel):
    key: Written
    name: Written
    value: Written = about("A choice, text, or a number in `unit`.")
    unit: Written | None
    from_text: bool = about("The seller left it empty, and the title or description states it.")

    @classmethod
    def of(cls, fact: Fact) -> Self:
        return cls(
            key=fact.attribute.key,
            name=fact.attribute.name,
            value=values.plain(fact.value),
            unit=fact.attribute.unit or None,
            from_text=not fact.is_given,
        )


class Card(BaseModel):
    id: int
    sku: Written
    title: Written
    price: Money | None = about("Null only on a draft.")
    currency: str
    url: Link
    description: Written
    category: Written | None
    fields: list[FieldValue] = about("Those of its category’s fields that have a value.")
    condition: Condition | None
    place: Written | None = about("Where it can be picked up.")
    town: Written | None = about(
        "The town that `place` names. Null if it names none that is known."
    )
    distance_km: float | None = about("In a search with `near`: from town to town. Otherwise null.")
    shipping_price: Money | None = about("Null when it is for pickup only.")
    status: ListingStatus = about(
        "Only `active` can be bought. Others see `reserved` and `sold` too. `held` waits for a "
        "moderator, and `expired` for its seller to relist it."
    )
    featured: bool = about("Whether the operator features it.")
    photo: Link | None = about("The first photo, small.")
    match: bool | None = about("In a search: false for a near miss. Otherwise null.")

    @classmethod
    def of(
        cls,
        listing: models.Listing,
        *,
        schema: Schema | None = None,
        match: bool | None = None,
        km: float | None = None,
    ) -> Self:
        """Give `schema` for a list, or it is read for each card."""
        cover = listing.cover
        return cls(
            id=listing.pk,
            sku=listing.sku,
            title=listing.title,
            price=listing.price,
            currency=settings.PARLEY_CURRENCY,
            url=listing.get_absolute_url(),
            description=listing.description,
            category=listing.category.name if listing.category else None,
            fields=list(map(FieldValue.of, (schema or Schema.read()).facts(listing))),
            condition=listing.condition or None,
            place=listing.pickup_place or None,
            town=listing.town or None,
            distance_km=None if km is None else round(km, 1),
            shipping_price=listing.shipping_price,
            status=listing.status,
            featured=listing.is_featured,
            photo=cover.thumbnail_url if cover else None,
            match=match,
        )


class Photo(BaseModel):
    id: int
    url: Link

    @classmethod
    def of(cls, photo: models.Photo) -> Self:
        return cls(id=photo.pk, url=photo.url)


class Product(Card):
    seller: Person
    photos: list[Photo]
    published_at: datetime | None
    expires_at: datetime | None = about(
        "When it leaves sale unless it is renewed. Null if it is not `active`, or nothing expires."
    )
    held_for: list[Written] = about("Why it is held for review. Empty unless `status` is `held`.")

    @classmethod
    def of(
        cls,
        listing: models.Listing,
        *,
        schema: Schema | None = None,
        match: bool | None = None,
        km: float | None = None,
    ) -> Self:
        return cls(
            **dict(Card.of(listing, schema=schema, match=match, km=km)),
            seller=Person.of(listing.seller),
            photos=[Photo.of(photo) for photo in listing.photos.all()],
            published_at=None if listing.is_draft else listing.published_at,
            expires_at=expiry_of(listing, site_settings()),
            held_for=hold_reasons(listing),
        )
