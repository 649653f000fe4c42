"""Offers, from either side."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Literal, Self

from django.contrib.auth.models import User
from ninja import Query
from pydantic import BaseModel

from market.api.authentication import ApiRequest, require
from market.api.errors import bad_parameter
from market.api.fields import (
    Amount,
    Body,
    Caution,
    Id,
    Item,
    Link,
    Money,
    Note,
    Person,
    Written,
    about,
)
from market.api.models import Scope
from market.api.paging import Page, Paging
from market.api.routes import Routes
from market.core.http import signed_in_user
from market.listings.access import visible_listing
from market.safety.cautions import caution_for
from market.trade import models
from market.trade.access import own_offer
from market.trade.queries import offers_of, offers_waiting_for
from market.trade.services import offers

if TYPE_CHECKING:
    Answer = str
    Side = str
    Status = str
else:
    Answer = Literal["accept", "counter", "decline", "withdraw"]
    Side = Literal["buyer", "seller"]
    Status = Literal[*models.Offer.Status.values]


routes = Routes("Offers")


class Offer(BaseModel):
    id: int
    listing: Item
    buyer: Person
    seller: Person
    role: Side = about("Your side.")
    made_by: Side
    amount: Money
    note: Written
    scam_caution: Caution
    status: Status
    answers: list[Answer] = about("What your side can do about it now.")
    created_at: datetime
    expires_at: datetime
    url: Link

    @classmethod
    def of(cls, offer: models.Offer, user: User) -> Self:
        role = offers.role_in(offer, user)
        return cls(
            id=offer.pk,
            listing=Item(id=offer.listing_id, title=offer.listing.title),
            buyer=Person.of(offer.buyer),
            seller=Person.of(offer.listing.seller),
            role=str(role),
            made_by=str(offer.made_by),
            amount=offer.amount,
            note=offer.note,
            scam_caution=None if offer.made_by == role else caution_for(offer.note) or None,
            status=offer.state.value,
            answers=list(offers.answers_for(offer, role)),
            created_at=offer.created_at,
            expires_at=offer.expires_at,
            url=offer.get_absolute_url(),
        )


class OfferPage(Page[Offer]):
    pass


class WantedOffers(Paging):
    listing: Id | None = about("Only those on this listing.", default=None)
    waiting: bool = about("Only those that you can answer or check out now.", default=False)


class NewOffer(Body):
    listing: Id = about("The listing’s id.")
    amount: Amount = about("Less than the asking price.")
    note: Note = ""


class OfferAnswer(Body):
    answer: Answer
    amount: Amount | None = about("Only with `counter`, which needs it.", default=None)
    note: Note = about("Only with `counter`.", default="")


@routes.private("GET", "/offers", Scope.READ)
def list_offers(request: ApiRequest, wanted: Query[WantedOffers]) -> OfferPage:
    """List the offers that you have made and received"""
    user = signed_in_user(request)
    found = offers_waiting_for(user) if wanted.waiting else offers_of(user)
    if wanted.listing:
        found = found.filter(listing=wanted.listing)
    return OfferPage.newest_first(found, wanted, partial(Offer.of, user=user))


@routes.private("POST", "/offers", Scope.OFFER, status=201)
def make_offer(request: ApiRequest, fields: NewOffer) -> Offer:
    """Offer a price for a listing

    It replaces your earlier one. If it is accepted, you can check out at that price, but need not.
    """
    user, listing = signed_in_user(request), visible_listing(request, fields.listing)
    offer = offers.make_offer(listing=listing, buyer=user, amount=fields.amount, note=fields.note)
    return Offer.of(offer, user)


@routes.private("GET", "/offers/{int:id}", Scope.READ)
def get_offer(request: ApiRequest, id: int) -> Offer:
    """Get one offer"""
    return Offer.of(own_offer(request, id), signed_in_user(request))


@routes.private("POST", "/offers/{int:id}/answers", Scope.OFFER, Scope.SELL)
def answer_offer(request: ApiRequest, id: int, fields: OfferAnswer) -> Offer:
    """Accept, counter, decline or withdraw an offer

    A buyer needs the scope `offer`, and a seller `sell`. A counter gives the new offer.
    """
    offer, user = own_offer(request, id), signed_in_user(request)
    require(request, Scope.OFFER if user == offer.buyer else Scope.SELL)
    if fields.answer == "counter":
        if fields.amount is None:
            raise bad_parameter("amount", "A counter-offer needs one.")
        offer = offers.counter_offer(offer=offer, user=user, amount=fields.amount, note=fields.note)
    elif fields.amount is not None or fields.note:
        # "Accept, at 80" must not accept 50.
        name = "note" if fields.amount is None else "amount"
        raise bad_parameter(name, "Only a counter-offer takes one.")
    else:
        offers.PLAIN_ANSWERS[fields.answer](offer=offer, user=user)
    return Offer.of(offer, user)
