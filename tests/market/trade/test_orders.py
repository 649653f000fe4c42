from functools import partial

import pytest

from market.accounts.models import Block
from market.core.errors import Refused
from market.trade.models import Order
from market.trade.services import orders
from market.trade.services.orders import (
    add_note,
    advance_order,
    advance_overdue_orders,
    decide_order,
)
from tests.market.samples import make_order, make_user, race, status_of

pytestmark = pytest.mark.django_db

STEPS = ("accept", "hand_over", "complete", "cancel", "dispute", "expire")


@pytest.mark.parametrize(
    ("steps", "buyer", "seller", "operator"),
    [
        ("", "cancel", "accept cancel", "cancel"),
        ("accept", "complete cancel dispute", "hand_over cancel dispute", "complete cancel"),
        ("accept hand_over", "complete dispute", "dispute", "complete cancel"),
        ("accept dispute", "", "", "complete cancel"),
        ("accept complete", "", "", ""),
        ("cancel", "", "", ""),
    ],
)
def test_who_may_take_each_step(steps, buyer, seller, operator, wait):
    def allowed(take):
        wait(days=1)
        for step in STEPS:
            order = make_order(steps=steps.split())
            try:
                take(order=order, step=step, note="Why")
                yield step
            except Refused:
                pass
            if order.is_open:
                decide_order(order=order, step="cancel")

    for name, expected in (("buyer", buyer), ("seller", seller), ("stranger", "")):
        assert list(allowed(partial(advance_order, user=make_user(name)))) == expected.split()
    assert list(allowed(decide_order)) == operator.split()


@pytest.mark.parametrize(
    ("steps", "days", "outcome"),
    [
        ("", 3, ("expired", "active")),
        ("accept", 14, ("expired", "active")),
        ("accept hand_over", 14, ("completed", "sold")),
        ("accept dispute", 999, ("disputed", "reserved")),
    ],
)
def test_what_happens_by_itself(steps, days, outcome, wait):
    order = make_order(steps=steps.split())
    wait(days=days, hours=-1)
    advance_overdue_orders()
    assert status_of(order.listing) == "reserved"
    wait(hours=1)
    advance_overdue_orders()
    assert (status_of(order), status_of(order.listing)) == outcome


@pytest.mark.django_db(transaction=True)
def test_steps_at_the_same_moment_leave_order_and_listing_agreeing(wait):
    order = make_order(steps=["accept"])
    wait(days=14)
    race(
        partial(advance_order, order=Order.objects.get(), user=order.buyer, step="complete"),
        partial(advance_order, order=Order.objects.get(), user=order.seller, step="cancel"),
        advance_overdue_orders,
        advance_overdue_orders,
    )
    outcome = (status_of(order), status_of(order.listing))
    assert outcome in [("completed", "sold"), ("cancelled", "active"), ("expired", "active")]
    assert order.events.count() == 3


def test_each_step_is_recorded_and_the_other_side_is_told(new_mail):
    order = make_order(steps=["accept", "hand_over", "complete"])
    assert list(order.events.values_list("status", "by")) == [
        ("reserved", "buyer"),
        ("accepted", "seller"),
        ("handed_over", "seller"),
        ("completed", "buyer"),
    ]
    assert new_mail() == [
        ("seller", "New order: Oak desk"),
        ("buyer", "Order accepted: Oak desk"),
        ("buyer", "Order handed over: Oak desk"),
        ("seller", "Order completed: Oak desk"),
    ]


def test_notes_are_bounded_and_a_repeat_is_one_note(monkeypatch, buyer, seller):
    monkeypatch.setattr(orders, "MAX_NOTES", 2)
    order = make_order()
    for note in ("At six?", "At six?", "Or seven?"):
        add_note(order=order, user=buyer, note=note)
    with pytest.raises(Refused, match="2 notes"):
        add_note(order=order, user=buyer, note="Eight?")
    with pytest.raises(Refused, match="1,000 characters"):
        add_note(order=order, user=seller, note="x" * 1001)


def test_a_block_silences_an_order_but_does_not_trap_it(buyer, seller):
    order = make_order(steps=["accept"])
    Block.objects.create(blocker=seller, blocked=buyer)
    with pytest.raises(Refused, match="cannot write"):
        add_note(order=order, user=buyer, note="Hello?")
    advance_order(order=order, user=buyer, step="dispute", note="I paid")
    add_note(order=order, user=buyer, note="On Monday")
    assert order.events.last().note == "On Monday"
