from decimal import Decimal
from functools import partial

import pytest
from django.contrib.auth.models import User

from market.accounts.models import Block
from market.core.errors import Refused
from market.listings.models import Listing
from market.trade.models import Order
from market.trade.services import checkout
from market.trade.services.checkout import Shipping, place_order
from market.trade.services.orders import advance_order
from market.trade.services.payment import instructions_for, set_instructions
from tests.market.samples import make_listing, make_order, make_user, race, status_of

pytestmark = pytest.mark.django_db


@pytest.mark.django_db(transaction=True)
def test_twenty_simultaneous_buyers_make_exactly_one_order():
    users = [make_user(f"buyer{n}") for n in range(20)]
    for _ in range(3):
        listing = make_listing()
        buy = partial(place_order, listing=listing, shown_price=listing.price)
        results = race(*(partial(buy, buyer=user) for user in users))
        assert [result for result in results if isinstance(result, Order)] == [listing.orders.get()]
        assert sum("no longer for sale" in str(result) for result in results) == 19
        assert status_of(listing) == "reserved"


@pytest.mark.django_db(transaction=True)
def test_a_double_submit_makes_one_order():
    buy = partial(place_order, listing=make_listing(), buyer=make_user("buyer"), shown_price=90)
    assert race(buy, buy) == [Order.objects.get()] * 2


def test_a_seller_cannot_buy_their_own():
    with pytest.raises(Refused, match="your own"):
        make_order(buyer="seller")


@pytest.mark.parametrize("status", sorted(set(Listing.Status.values) - {"active"}))
def test_only_a_listing_for_sale_can_be_ordered(status):
    with pytest.raises(Refused, match="no longer for sale"):
        make_order(make_listing(status=status))


@pytest.mark.parametrize("who", ["buyer", "seller"])
def test_nobody_trades_with_a_closed_account(seller, buyer, who):
    listing = make_listing()
    User.objects.filter(username=who).update(is_active=False)
    with pytest.raises(Refused):
        place_order(listing=listing, buyer=buyer, shown_price=listing.price)


def test_a_block_stops_checkout(seller, buyer):
    Block.objects.create(blocker=seller, blocked=buyer)
    with pytest.raises(Refused, match="cannot trade"):
        make_order()


@pytest.mark.parametrize(
    ("change", "notice"),
    [
        ({"price": Decimal("95.50")}, r"price has changed from \$90 to \$95\.50"),
        ({"shipping_price": 8}, r"Shipping has changed from \$5 to \$8"),
        ({"shipping_price": None}, "does not ship"),
    ],
)
def test_changed_terms_are_refused_even_when_the_row_in_hand_is_stale(change, notice):
    listing = make_listing(shipping_price=5)
    Listing.objects.update(**change)
    with pytest.raises(Refused, match=notice):
        make_order(listing, shipping=Shipping("1 Elm Row", Decimal(5)))
    assert status_of(listing) == "active"


@pytest.mark.parametrize(("shipping", "total"), [(5, 95), (0, 90)])
def test_an_order_keeps_its_terms(shipping, total):
    make_order(make_listing(shipping_price=shipping), shipping=Shipping("1 Elm Row", shipping))
    Listing.objects.update(title="Pine desk", price=200, shipping_price=50)
    order = Order.objects.get()
    assert (order.title, order.is_shipped, order.total) == ("Oak desk", True, total)


def test_only_the_buyer_of_an_accepted_order_sees_how_to_pay(seller, buyer):
    with pytest.raises(Refused, match="no payment instructions"):
        make_order(payment="instructions")
    set_instructions(seller=seller, text="Mistyped")
    order = make_order(payment="instructions")
    assert instructions_for(order, buyer) == ""
    set_instructions(seller=seller, text="Account 123")
    advance_order(order=order, user=seller, step="accept")
    set_instructions(seller=seller, text="Account 999")
    order.refresh_from_db()
    assert instructions_for(order, buyer) == "Account 123"
    assert instructions_for(order, make_user("stranger")) == ""


def test_one_buyer_can_neither_hold_nor_churn_the_whole_shop(monkeypatch, wait):
    monkeypatch.setattr(checkout, "MAX_OPEN_ORDERS", 2)
    monkeypatch.setattr(checkout, "MAX_ORDERS_PER_DAY", 2)
    make_order(steps=["cancel"])
    make_order()
    with pytest.raises(Refused, match="2 orders a day"):
        make_order()
    wait(days=1)
    make_order()
    with pytest.raises(Refused, match="2 open orders"):
        make_order()
