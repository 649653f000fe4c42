"""What anyone can read: search, a listing, the categories."""

import re
from typing import TYPE_CHECKING, Annotated, Literal, Self

from django.http import Http404
from ninja import Query
from pydantic import BaseModel, Field

from market.api.authentication import ApiRequest, allows
from market.api.errors import bad_parameter
from market.api.fields import Amount, Condition, Written, about
from market.api.models import Scope
from market.api.paging import Page, Paging, bad_cursor
from market.api.products import Card, Product
from market.api.routes import Routes
from market.browsing.forms import MAX_PHRASES, MAX_RADIUS_KM
from market.core.database import MAX_ID
from market.core.errors import Refused
from market.core.text import one_line
from market.listings import models
from market.listings.access import visible_listing
from market.listings.attributes.filters import MAX_FILTER, MAX_FILTERS, Filter
from market.listings.attributes.schema import Schema
from market.listings.places import resolve
from market.listings.queries import category_tree, listings_by_id
from market.places import MAX_TOWN
from market.search import (
    DEFAULT_RADIUS_KM,
    MAX_QUERY_LENGTH,
    SORTS,
    Results,
    Search,
    search_listings,
)

CURSOR = re.compile(r"([1-9][0-9]{0,8})-([0-9]{1,19})")

if TYPE_CHECKING:
    Sort = str
    FieldKind = str
else:
    Sort = Literal[*SORTS]
    FieldKind = Literal[*models.Attribute.Kind.values]

routes = Routes("Catalog")


class CatalogQuery(Paging):
    q: str = about("What to look for, in plain words.", default="", max_length=MAX_QUERY_LENGTH)
    min_price: Amount | None = None
    max_price: Amount | None = None
    category: str = about("A category’s name or slug.", default="")
    field: list[Annotated[str, Field(max_length=MAX_FILTER)]] = about(
        "A filter on a category’s field, such as `year>=2005`, `mileage<120k` or `size=M`. Give "
        "it again for more. Listings without a value follow as near misses.",
        default=[],
        max_length=MAX_FILTERS,
    )
    unstated: bool = about("Count those without a value as matches.", default=False)
    condition: Condition | None = None
    place: str = about("A pickup place, as listings spell it.", default="")
    near: list[Annotated[str, Field(max_length=MAX_TOWN)]] = about(
        "A town or postcode. Give it again for a listing near either.",
        default=[],
        max_length=MAX_PHRASES,
    )
    radius_km: float = about(
        "How far from `near`. 0 is that very town.",
        default=DEFAULT_RADIUS_KM,
        ge=0,
        le=MAX_RADIUS_KM,
    )
    ships: bool = about("Only what can be shipped.", default=False)
    sort: Sort | None = about("Without it: the best match first, or else the newest.", default=None)


class CardPage(Page[Card]):
    pass


class CategoryField(BaseModel):
    key: Written
    name: Written
    kind: FieldKind
    unit: Written | None
    choices: list[Written]

    @classmethod
    def of(cls, it: models.Attribute) -> Self:
        return cls(
            key=it.key, name=it.name, kind=it.kind, unit=it.unit or None, choices=it.choice_names
        )


class Category(BaseModel):
    name: Written
    slug: Written
    parent: Written | None = about("Its parent’s slug. A search of the parent includes it.")
    fields: list[CategoryField] = about("Its parent’s among them.")


class Categories(BaseModel):
    results: list[Category]


@routes.public("GET", "/listings")
def search_catalog(request: ApiRequest, search: Query[CatalogQuery]) -> CardPage:
    """Search what is for sale

    Finds by word and by meaning. `q` may hold a budget, "or" and "not".
    `count` is of matches. Near misses follow them, with `match` false.
    """
    low, high = search.min_price, search.max_price
    if low is not None and high is not None and low > high:
        raise bad_parameter("min_price", "It cannot be more than max_price.")
    near = tuple(filter(None, map(str.strip, search.near)))
    if not all(map(resolve, near)):
        raise bad_parameter("near", "It is no known town or postcode. Add its state or country.")
    if search.sort == "distance" and not near:
        raise bad_parameter("sort", "Sorting by distance needs `near`.")
    cursor = CURSOR.fullmatch(search.cursor or "")
    if search.cursor and not cursor:
        raise bad_cursor()
    schema = Schema.read()
    try:
        fields = tuple(str(Filter.parse(one_line(each)).checked(schema)) for each in search.field)
    except Refused as refusal:
        raise bad_parameter("field", str(refusal)) from None
    wanted = Search.parse(
        search.q,
        min_price=low,
        max_price=high,
        category=search.category,
        fields=fields,
        unstated=search.unstated,
        condition=search.condition or "",
        place=search.place,
        near=near,
        radius_km=search.radius_km if near else None,
        ships=search.ships,
        sort=search.sort,
    )
    results = search_listings(wanted)
    offset = _resume(results, int(cursor[1]), int(cursor[2])) if cursor else 0
    ids = results.ids(offset, search.limit)
    ids += results.near_ids(offset - results.count, search.limit - len(ids))
    end = offset + len(ids)
    has_more = end < results.count or end < results.count + results.near_count
    return CardPage(
        count=results.count,
        results=[
            Card.of(
                listing,
                schema=schema,
                match=listing.pk in results,
                km=results.distance_km(listing.pk),
            )
            for listing in listings_by_id(ids)
        ],
        next=f"{end}-{ids[-1]}" if ids and has_more else None,
    )


@routes.public("GET", "/listings/{int:id}")
def get_product(request: ApiRequest, id: int) -> Product:
    """Get one listing

    With the scope `read`, also one of your own that is not public.
    """
    listing = visible_listing(request, id)
    if not (listing.is_public or allows(request, Scope.READ)):
        raise Http404
    return Product.of(listing)


@routes.public("GET", "/categories")
def list_categories(request: ApiRequest) -> Categories:
    """List the categories and their fields"""
    schema = Schema.read()
    found = [
        Category(
            name=each.name,
            slug=each.slug,
            parent=each.parent.slug if each.parent else None,
            fields=list(map(CategoryField.of, schema.of(each.pk))),
        )
        for each in category_tree()
    ]
    return Categories(results=found)


def _resume(results: Results, offset: int, last_id: int) -> int:
    """Carry on after the last listing sent, even if others were added or sold meanwhile."""
    place = results.place_of(min(last_id, MAX_ID))
    return offset - 1 if place is None else place + 1
