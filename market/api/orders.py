"""Orders that a person has placed or received."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Literal, Self

from django.conf import settings
from django.contrib.auth.models import User
from ninja import Query
from pydantic import BaseModel

from market.api.authentication import ApiRequest
from market.api.fields import Body, Caution, Item, Link, Money, Note, Person, Written, about
from market.api.models import Scope
from market.api.offers import Side
from market.api.paging import Page, Paging
from market.api.routes import Routes
from market.core.http import signed_in_user
from market.safety.cautions import caution_for
from market.trade import models
from market.trade.access import own_order
from market.trade.queries import orders_of, orders_waiting_for
from market.trade.services import orders
from market.trade.services.payment import instructions_for
from market.trade.transitions import TRANSITIONS, transitions_for

if TYPE_CHECKING:
    Payment = str
    Role = str
    Status = str
    Step = str
else:
    Payment = Literal[*models.Order.Payment.values]
    Role = Literal[*models.Role.values]
    Status = Literal[*models.Order.Status.values]
    Step = Literal[*(transition.step for transition in TRANSITIONS if transition.by)]

routes = Routes("Orders")


class OrderEvent(BaseModel):
    by: Role
    status: Status | None = about("Null for a note by itself.")
    note: Written
    scam_caution: Caution
    created_at: datetime

    @classmethod
    def of(cls, event: models.OrderEvent, user: User) -> Self:
        other = models.Role.SELLER if user.pk == event.order.buyer_id else models.Role.BUYER
        caution = caution_for(event.note) if event.by == other else ""
        return cls(
            by=event.by,
            status=event.status or None,
            note=event.note,
            scam_caution=caution or None,
            created_at=event.created_at,
        )


class Order(BaseModel):
    id: int
    listing: Item
    buyer: Person
    seller: Person
    role: Side = about("Your side.")
    status: Status
    steps: list[Step] = about("What your side can do now.")
    price: Money
    shipping_price: Money | None = about("Null for a pickup.")
    total: Money
    currency: str
    address: Written | None
    place: Written | None = about("Where it is picked up.")
    payment: Payment
    payment_instructions: Written | None = about("For the buyer, once the seller has accepted.")
    events: list[OrderEvent]
    created_at: datetime
    due_at: datetime | None = about("When it expires or completes by itself.")
    url: Link

    @classmethod
    def of(cls, order: models.Order, user: User) -> Self:
        role = orders.role_in(order, user)
        return cls(
            id=order.pk,
            listing=Item(id=order.listing_id, title=order.title),
            buyer=Person.of(order.buyer),
            seller=Person.of(order.seller),
            role=role.value,
            status=str(order.status),
            steps=list(transitions_for(order, role)),
            price=order.price,
            shipping_price=order.shipping_price,
            total=order.total,
            currency=settings.PARLEY_CURRENCY,
            address=order.address or None,
            place=order.pickup_place or None,
            payment=order.payment,
            payment_instructions=instructions_for(order, user) or None,
            events=[OrderEvent.of(event, user) for event in order.events.all()],
            created_at=order.created_at,
            due_at=order.due_at,
            url=order.get_absolute_url(),
        )


class OrderPage(Page[Order]):
    pass


class WantedOrders(Paging):
    role: Side | None = about("Only those in which you are this.", default=None)
    status: Status | None = None
    waiting: bool = about("Only those in which the next step is yours.", default=False)


class OrderStep(Body):
    step: Step
    note: Note = about("A dispute needs one.", default="")


class OrderNote(Body):
    note: Note


@routes.private("GET", "/orders", Scope.READ)
def list_orders(request: ApiRequest, wanted: Query[WantedOrders]) -> OrderPage:
    """List what you are buying and selling"""
    user = signed_in_user(request)
    found = orders_waiting_for(user) if wanted.waiting else orders_of(user)
    if wanted.role:
        found = found.filter(**{wanted.role: user})
    if wanted.status:
        found = found.filter(status=wanted.status)
    found = found.prefetch_related(None).prefetch_related("events")
    return OrderPage.newest_first(found, wanted, partial(Order.of, user=user))


@routes.private("GET", "/orders/{int:id}", Scope.READ)
def get_order(request: ApiRequest, id: int) -> Order:
    """Get one order"""
    return Order.of(own_order(request, id), signed_in_user(request))


@routes.private("POST", "/orders/{int:id}/steps", Scope.ORDERS)
def advance_order(request: ApiRequest, id: int, fields: OrderStep) -> Order:
    """Take one of an order’s `steps`

    None can be undone. `complete` says that the item has arrived, and ends the time to dispute.
    """
    order, user = own_order(request, id), signed_in_user(request)
    orders.advance_order(order=order, user=user, step=fields.step, note=fields.note)
    return Order.of(order, user)


@routes.private("POST", "/orders/{int:id}/notes", Scope.MESSAGE, status=201)
def add_order_note(request: ApiRequest, id: int, fields: OrderNote) -> OrderEvent:
    """Write to the other side of an order"""
    order = own_order(request, id)
    orders.add_note(order=order, user=signed_in_user(request), note=fields.note)
    return OrderEvent.of(order.events.latest("id"), signed_in_user(request))
