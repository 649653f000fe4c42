from decimal import Decimal

from market.privacy.services import delete_account
from market.trade.services.checkout import Shipping
from market.trade.services.closing import close_listing_trade, close_user_trade, has_open_orders
from market.trade.services.orders import decide_order
from tests.market.samples import make_listing, make_offer, make_order, status_of


def test_removing_a_listing_ends_even_a_dispute(buyer):
    order = make_order(steps=["accept", "dispute"])
    close_listing_trade(listing=order.listing)
    assert (status_of(order), has_open_orders(buyer)) == ("cancelled", False)


def test_a_ban_ends_all_but_what_has_changed_hands(seller):
    offer, waiting = make_offer(), make_order(steps=["accept"])
    shipped = make_order(steps=["accept", "hand_over"])
    seller.is_active = False
    seller.save()
    close_user_trade(user=seller)
    assert list(map(status_of, (offer, waiting, shipped))) == ["ended", "cancelled", "handed_over"]
    decide_order(order=shipped, step="cancel")
    assert status_of(shipped.listing) == "withdrawn"


def test_erasing_takes_only_their_own_words(buyer):
    shipping = Shipping("1 Elm Row", Decimal(5))
    order = make_order(make_listing(shipping_price=5), note="Call 555", shipping=shipping)
    decide_order(order=order, step="cancel", note="Asked for")
    delete_account(user=buyer)
    order.refresh_from_db()
    assert (order.address, [event.note for event in order.events.all()]) == ("", ["", "Asked for"])
