from decimal import Decimal
from functools import partial

import pytest

from market.errors import Refused
from market.models import Listing
from market.trade import orders
from market.trade.models import Order
from market.trade.orders import TRANSITIONS, Role, advance_order, leave_note, place_order
from tests.market.samples import make_listing, make_order, make_user, race, status_of

pytestmark = pytest.mark.django_db


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("buyers", [2, 8])
def test_of_simultaneous_buyers_exactly_one_wins(buyers):
    users = [make_user(f"buyer{n}") for n in range(buyers)]
    for _ in range(5):
        listing = make_listing()
        buy = partial(place_order, listing=listing, shown_price=listing.price)
        results = race(*(partial(buy, buyer=user) for user in users))
        assert [result for result in results if isinstance(result, Order)] == [listing.orders.get()]
        assert sum("no longer for sale" in str(result) for result in results) == buyers - 1
        assert status_of(listing) == "reserved"


@pytest.mark.django_db(transaction=True)
def test_cancelling_and_collecting_at_once_leaves_order_and_listing_agreeing():
    order = make_order()
    results = race(
        *(
            partial(advance_order, order=Order.objects.get(), transition=each, role=Role.SELLER)
            for each in TRANSITIONS.values()
        )
    )
    assert results.count(None) == 1
    outcome = (status_of(order), status_of(order.listing))
    assert outcome in [("collected", "sold"), ("cancelled", "active")]


def test_asking_twice_gives_the_same_order():
    listing = make_listing()
    assert make_order(listing) == make_order(listing)


def test_a_seller_cannot_buy_their_own():
    listing = make_listing()
    with pytest.raises(Refused, match="your own"):
        make_order(listing, buyer="seller")
    assert status_of(listing) == "active"


def test_a_changed_price_is_refused_even_when_the_row_in_hand_is_stale():
    listing = make_listing(price="90")
    Listing.objects.update(price=Decimal("95.50"))
    with pytest.raises(Refused, match=r"from \$90 to \$95\.50"):
        make_order(listing)
    assert status_of(listing) == "active"


@pytest.mark.parametrize("status", ["reserved", "sold", "withdrawn"])
def test_only_a_listing_for_sale_can_be_ordered(status):
    with pytest.raises(Refused, match="no longer for sale"):
        make_order(make_listing(status=status))


def test_one_buyer_cannot_reserve_the_whole_shop():
    for _ in range(orders.MAX_OPEN_ORDERS):
        make_order()
    listing = make_listing()
    with pytest.raises(Refused, match="awaiting pickup"):
        make_order(listing)
    assert status_of(listing) == "active"


@pytest.mark.parametrize(
    ("name", "order_status", "listing_status"),
    [("collect", "collected", "sold"), ("cancel", "cancelled", "active")],
)
def test_a_transition_closes_the_order_for_good(name, order_status, listing_status):
    order = make_order()
    advance_order(order=order, transition=TRANSITIONS[name], role=Role.BUYER)
    for transition in TRANSITIONS.values():
        with pytest.raises(Refused, match=f"already {order_status}"):
            advance_order(order=order, transition=transition, role=Role.SELLER)
    with pytest.raises(Refused, match="closed"):
        leave_note(order=order, role=Role.BUYER, note="Hello?")
    assert (status_of(order), status_of(order.listing)) == (order_status, listing_status)


def test_a_cancelled_listing_can_be_bought_again():
    first = make_order()
    advance_order(order=first, transition=TRANSITIONS["cancel"], role=Role.SELLER)
    assert make_order(first.listing, buyer="other").is_open
