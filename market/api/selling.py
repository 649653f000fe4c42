"""A seller's own listings."""

from dataclasses import fields as fields_of
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from django.db import transaction
from django.shortcuts import get_object_or_404
from ninja import File, Query, UploadedFile
from pydantic import Field

from market.accounts.visitors import existing_visitor
from market.api.authentication import ApiRequest, require
from market.api.catalog import CardPage
from market.api.errors import bad_parameter
from market.api.fields import (
    ONE_LINE,
    PARAGRAPHS,
    Amount,
    Body,
    Condition,
    Id,
    ListingStatus,
    about,
)
from market.api.idempotency import upload_once
from market.api.models import Scope
from market.api.paging import Paging
from market.api.products import Card, Photo, Product
from market.api.routes import Routes
from market.core.errors import Refused, TooFast
from market.core.http import signed_in_user
from market.core.text import one_line
from market.listings import models, services
from market.listings.access import own_listing
from market.listings.attributes import values
from market.listings.attributes.schema import Schema
from market.listings.models import MAX_DESCRIPTION, MAX_PLACE, MAX_TITLE
from market.listings.photo_field import receive_photo
from market.listings.photos import MAX_PHOTOS
from market.listings.queries import categories_named, listings_of, usable_photos

Title = Annotated[str, Field(min_length=1, max_length=MAX_TITLE), ONE_LINE]

routes = Routes("Selling")


class OwnListings(Paging):
    status: ListingStatus | None = None


class ListingChanges(Body):
    # A factory publishes no default, which a client might send and so erase what was there.
    title: Title = about("What it is.", default_factory=str)
    price: Amount | None = about("Only a draft can go without. 0 gives it away.", default=None)
    description: Annotated[str, Field(max_length=MAX_DESCRIPTION), PARAGRAPHS] = about(
        "Size, age, what is included, any marks.", default_factory=str
    )
    category: str | None = about("A category’s name or slug.", default=None)
    fields: dict[str, str | int | float | None] = about(
        'Values for its category’s fields by key, such as `{"mileage": "120k"}`. Null takes one '
        "away, and those left out stay.",
        default_factory=dict,
    )
    condition: Condition | None = None
    place: Annotated[str, Field(max_length=MAX_PLACE), ONE_LINE] | None = about(
        "A town or area for pickup. Everyone sees it.", default=None
    )
    shipping_price: Amount | None = about("Null for pickup only.", default=None)
    photos: list[Id] = about(
        "Uploaded photos’ ids, in order. Any left out are deleted.",
        default_factory=list,
        max_length=MAX_PHOTOS,
    )


class NewListing(ListingChanges):
    title: Title = about("What it is.")
    publish: bool = about("Without it, the listing is a draft.", default=False)


class Move(Body):
    move: Literal["publish", "mark_sold", "withdraw", "relist"]


@routes.private("GET", "/me/listings", Scope.READ)
def list_my_listings(request: ApiRequest, wanted: Query[OwnListings]) -> CardPage:
    """List your own listings, drafts included"""
    own = listings_of(signed_in_user(request))
    return CardPage.newest_first(
        own.filter(status=wanted.status) if wanted.status else own,
        wanted,
        partial(Card.of, schema=Schema.read()),
    )


@routes.private("POST", "/listings", Scope.DRAFT, Scope.SELL, status=201)
def create_listing(request: ApiRequest, fields: NewListing) -> Product:
    """Write a new listing

    `publish` needs the scope `sell`. A draft’s seller can also publish it at its `url`.
    The site may hold a listing for review instead: see `status` and `held_for` in the reply.
    """
    if fields.publish:
        require(request, Scope.SELL)
    save = services.publish_listing if fields.publish else services.save_draft
    listing = save(
        seller=signed_in_user(request),
        details=_with_fields(services.Details(**_details(fields)), fields),
        photos=_photos(request, fields.photos, None),
    )
    return Product.of(own_listing(request, listing.pk))


@routes.private("PATCH", "/listings/{int:id}", Scope.DRAFT, Scope.SELL)
@transaction.atomic
def update_listing(request: ApiRequest, id: int, fields: ListingChanges) -> Product:
    """Change one of your listings

    Fields that are left out stay as they are. Anything but a draft needs the scope `sell`.
    New words can get it held for review, and mending those in `held_for` releases it.
    """
    locking = listings_of(signed_in_user(request)).select_for_update(of=("self",), no_key=True)
    listing = get_object_or_404(locking, pk=id)
    if not listing.is_draft:
        require(request, Scope.SELL)
    kept = {field.name: getattr(listing, field.name) for field in fields_of(services.Details)}
    photos = list(listing.photos.all())
    if "photos" in fields.model_fields_set:
        photos = _photos(request, fields.photos, listing)
    details = _with_fields(services.Details(**kept | _details(fields)), fields)
    services.edit_listing(
        actor=signed_in_user(request), listing=listing, details=details, photos=photos
    )
    return Product.of(own_listing(request, id))


@routes.private("DELETE", "/listings/{int:id}", Scope.DRAFT, Scope.SELL, status=204)
def delete_draft(request: ApiRequest, id: int) -> None:
    """Delete one of your drafts"""
    services.delete_draft(actor=signed_in_user(request), listing=own_listing(request, id))


@routes.private("POST", "/listings/{int:id}/moves", Scope.SELL)
def move_listing(request: ApiRequest, id: int, fields: Move) -> Product:
    """Publish, mark sold, withdraw or relist one of your listings

    Relisting also renews one that is for sale, or has expired. The site may hold it for review
    instead: see `status` and `held_for` in the reply.
    """
    listing = own_listing(request, id)
    if fields.move == "publish":
        services.publish_draft(actor=signed_in_user(request), listing=listing)
    else:
        services.move_listing(
            actor=signed_in_user(request), listing=listing, move=services.MOVES[fields.move]
        )
    return Product.of(listing)


@routes.private("POST", "/photos", Scope.DRAFT, Scope.SELL, status=201, once=upload_once)
def upload_photo(request: ApiRequest, photo: File[UploadedFile]) -> Photo:
    """Upload a photo

    Name its id in a listing’s `photos`. One that no listing takes is deleted after a week.
    """
    try:
        return Photo.of(receive_photo(request, photo))
    except TooFast:
        raise
    except Refused as refusal:
        raise bad_parameter("photo", str(refusal)) from None


def _details(fields: ListingChanges) -> dict[str, Any]:
    """Those that were given, by the service's names."""
    named = {
        "title": fields.title,
        "price": fields.price,
        "description": fields.description,
        "category": _category(fields.category) if fields.category else None,
        "condition": fields.condition or "",
        "place": fields.place or "",
        "shipping_price": fields.shipping_price,
    }
    given = fields.model_fields_set & named.keys()
    return {"pickup_place" if name == "place" else name: named[name] for name in given}


def _with_fields(details: services.Details, sent: ListingChanges) -> services.Details:
    category = details.category.pk if details.category else None
    own = {each.key: each for each in Schema.read().of(category)}
    changes = {}
    for key, value in sent.fields.items():
        try:
            if value is not None and key not in own:
                raise Refused("Its category has no such field. /api/v1/categories lists them.")
            changes[key] = "" if value is None else values.cleaned(own[key], str(value))
        except Refused as refusal:
            raise bad_parameter("fields", f"{one_line(key)[:60]}: {refusal}") from None
    return replace(details, attributes=values.merged(details.attributes, changes))


def _category(name: str) -> models.Category:
    if found := categories_named(name):
        return found[0]
    raise bad_parameter("category", "There is no such category. /api/v1/categories lists them.")


def _photos(
    request: ApiRequest, ids: list[int], listing: models.Listing | None
) -> list[models.Photo]:
    photos = usable_photos(ids, uploader=existing_visitor(request), listing=listing)
    if len(photos) < len(ids):
        raise bad_parameter("photos", "Name each once, and only this listing’s or new uploads.")
    return photos
