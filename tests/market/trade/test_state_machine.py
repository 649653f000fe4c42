"""People, the operator and the clock act in any order, on rows that may be out of date."""

from contextlib import suppress
from copy import copy
from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from django.utils import timezone
from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from market.core.errors import Refused
from market.listings.models import Listing
from market.listings.services import MOVES, Details, edit_listing, move_listing
from market.trade.models import Offer, Order, OrderEvent
from market.trade.services import offers, orders
from market.trade.services.checkout import place_order
from market.trade.services.closing import close_listing_trade, close_user_trade
from tests.market.samples import make_listing, make_user, status_of

buyers = st.sampled_from(["ann", "bob"])
amounts = st.sampled_from([Decimal(n) for n in (60, 75, 90, 120)])
sides = st.sampled_from(["buyer", "seller"])
age = st.sampled_from([0, 0, 0, 1])
"""Mostly the newest row, and sometimes the one before it."""


class Trade(RuleBasedStateMachine):
    def __init__(self, monkeypatch, reached):
        super().__init__()
        self.reached, self.now = reached, timezone.now()
        monkeypatch.setattr(timezone, "now", lambda: self.now)
        self.savepoint = transaction.savepoint()
        self.listing = make_listing(price="90")
        self.orders, self.offers = [], []
        self.agreed = {}
        self.sales_allowed = 1

    def pick(self, rows, age, side):
        row = copy(rows[max(len(rows) - 1 - age, 0)])
        return row, row.buyer if side == "buyer" else self.listing.seller

    @rule(name=buyers, at_agreed_price=st.booleans())
    def check_out(self, name, at_agreed_price):
        asking = Listing.objects.get().price
        agreed, until = self.agreed.get(name, (asking, self.now))
        shown = agreed if at_agreed_price else asking
        with suppress(Refused):
            order = place_order(listing=self.listing, buyer=make_user(name), shown_price=shown)
            if order not in self.orders:
                self.orders.append(order)
                assert order.price == shown
                assert shown == asking or (shown < asking and self.now < until)
                self.agreed.pop(name, None)

    @rule(name=buyers, amount=amounts)
    def make_offer(self, name, amount):
        with suppress(Refused):
            buyer = make_user(name)
            self.offers.append(offers.make_offer(listing=self.listing, buyer=buyer, amount=amount))

    @precondition(lambda self: self.offers)
    @rule(age=age, side=sides, amount=amounts)
    def counter(self, age, side, amount):
        offer, user = self.pick(self.offers, age, side)
        with suppress(Refused):
            self.offers.append(offers.counter_offer(offer=offer, user=user, amount=amount))

    @precondition(lambda self: self.offers)
    @rule(age=age, side=sides)
    def accept(self, age, side):
        offer, user = self.pick(self.offers, age, side)
        with suppress(Refused):
            offers.accept_offer(offer=offer, user=user)
            assert side != offer.made_by
            self.agreed[offer.buyer.username] = (offer.amount, self.now + timedelta(days=2))

    @precondition(lambda self: self.offers)
    @rule(age=age, side=sides, end=st.sampled_from([offers.decline_offer, offers.withdraw_offer]))
    def back_out(self, age, side, end):
        offer, user = self.pick(self.offers, age, side)
        with suppress(Refused):
            end(offer=offer, user=user)
            self.agreed.pop(offer.buyer.username, None)

    @rule(name=buyers, countered=st.booleans(), checks_out=st.booleans())
    def strike_a_deal(self, name, countered, checks_out):
        """Single steps, picked at random, seldom get this far."""
        self.make_offer(name, Decimal(50))
        if self.offers and countered:
            self.counter(0, "seller", Decimal(55))
        if self.offers:
            self.accept(0, "buyer" if countered else "seller")
        if checks_out:
            self.check_out(name, at_agreed_price=True)

    @precondition(lambda self: self.orders)
    @rule(age=age, then=st.sampled_from(["", "dispute", "hand_over", "hand_over dispute"]))
    def go_ahead(self, age, then):
        for step in ("accept", *then.split()):
            self.take_step(age, "seller", step)

    @precondition(lambda self: self.orders)
    @rule(age=age, side=sides, step=st.sampled_from(["dispute", "cancel", "complete", "expire"]))
    def take_step(self, age, side, step):
        order, user = self.pick(self.orders, age, side)
        with suppress(Refused):
            orders.advance_order(order=order, user=user, step=step, note="Why")

    @precondition(lambda self: self.orders)
    @rule(age=age, step=st.sampled_from(["complete", "cancel"]))
    def decide(self, age, step):
        with suppress(Refused):
            orders.decide_order(order=self.pick(self.orders, age, "buyer")[0], step=step)

    @rule(name=st.sampled_from(["relist", "withdraw", "mark_sold"]))
    def move(self, name):
        was = Listing.objects.get().status
        with suppress(Refused):
            move_listing(actor=self.listing.seller, listing=copy(self.listing), move=MOVES[name])
            # A seller who relists what was sold has another to sell.
            if name == "relist" and was != "active":
                self.sales_allowed = Order.objects.filter(status="completed").count() + 1

    @rule(price=amounts)
    def edit_price(self, price):
        with suppress(Refused):
            edit_listing(
                actor=self.listing.seller,
                listing=copy(self.listing),
                details=Details("Desk", price),
                photos=(),
            )

    @rule(name=st.sampled_from(["ann", "seller", None]))
    def wind_up(self, name):
        if name:
            close_user_trade(user=make_user(name))
        else:
            close_listing_trade(listing=self.listing)

    @rule(days=st.sampled_from([1, 2, 3, 14]), jobs_run=st.booleans())
    def time_passes(self, days, jobs_run):
        self.now += timedelta(days=days)
        if jobs_run:
            orders.advance_overdue_orders()
            offers.expire_offers()

    @invariant()
    def nothing_is_sold_twice(self):
        statuses = Order.objects.values_list("status", flat=True)
        standing = [status for status in statuses if status not in ("cancelled", "expired")]
        assert len(standing) <= self.sales_allowed

    @invariant()
    def the_listing_is_reserved_exactly_while_one_order_is_open(self):
        status = Listing.objects.get().status
        assert Order.objects.filter(closed_at=None).count() == (status == "reserved")
        if status in ("sold", "withdrawn"):
            assert not Offer.objects.filter(status__in=Offer.LIVE).exists()

    def teardown(self):
        """Whatever happened, time and the operator's word on a dispute bring it all to an end."""
        try:
            self.time_passes(14, jobs_run=True)
            for order in Order.objects.filter(status="disputed"):
                orders.decide_order(order=order, step="cancel")
            assert status_of(self.listing) != "reserved"
            assert not Offer.objects.filter(status__in=Offer.LIVE).exists()
            self.reached.update(OrderEvent.objects.values_list("status", flat=True))
            self.reached.update(f"offer {offer.status}" for offer in Offer.objects.all())
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_no_double_sale_and_no_stuck_listing(db, monkeypatch):
    reached = set()
    machine = seed(4)(lambda: Trade(monkeypatch, reached))
    run_state_machine_as_test(machine, settings=settings(max_examples=60, stateful_step_count=40))
    assert reached >= {*Order.Status.values, "offer ordered", "offer ended", "offer expired"}
