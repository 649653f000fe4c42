import pytest
from django.contrib.auth.models import User

from market.inbox.models import Message
from market.listings.models import Listing
from market.moderation.services import file_report
from market.privacy.services import delete_account, purge_deleted_accounts
from market.trade.models import Offer, Order
from market.trade.services.orders import decide_order
from tests.market.inbox.writing import write
from tests.market.samples import make_listing, make_offer, make_order, make_user

pytestmark = pytest.mark.django_db


def counts():
    purge_deleted_accounts()
    return [model.objects.count() for model in (User, Listing, Order, Offer, Message)]


@pytest.mark.parametrize("names", [("buyer", "seller"), ("seller", "buyer")])
def test_what_two_had_between_them_goes_with_the_second(names):
    make_order(steps=["accept", "complete"])
    make_offer()
    write(make_listing())
    first, second = map(make_user, names)
    delete_account(user=first)
    assert counts() == [2, 3, 1, 1, 1]
    delete_account(user=second)
    assert counts() == [0, 0, 0, 0, 0]


def test_only_the_rows_that_a_third_person_or_a_moderator_can_read_stay():
    listing = make_listing()
    write(listing)
    write(listing, buyer="third")
    file_report(reporter=make_user("witness"), about=listing, reason="scam")
    for name in ("seller", "buyer", "witness", "passer-by"):
        delete_account(user=make_user(name))
    assert counts() == [3, 1, 0, 0, 1]
    assert Message.objects.get().sender.username == "third"


def test_a_dispute_between_two_who_have_gone_stays_until_it_is_decided():
    order = make_order(steps=["accept", "dispute"])
    User.objects.update(is_active=False)
    assert counts() == [2, 1, 1, 0, 0]
    for user in (order.buyer, order.seller):
        delete_account(user=user)
    assert counts() == [2, 1, 1, 0, 0]
    decide_order(order=order, step="cancel")
    assert counts() == [0, 0, 0, 0, 0]
