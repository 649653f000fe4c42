"""An amount keeps the currency's own number of decimals, wherever it is typed, kept or shown."""

from decimal import Decimal

import pytest
from django.forms import modelform_factory
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chat.actions.buying import Offer
from chat.language.quantities import labelled_sum, reduced
from chat.pile.parsing.pricing import price_of
from market.core.amounts import find_amounts
from market.core.money import format_price, parse_amount, plain_amount
from market.listings.models import Listing
from market.trade.models import Order
from tests.market.api.calling import Agent
from tests.market.samples import make_listing


@pytest.fixture(params=[("USD", "3.12", "0.01"), ("KWD", "3.125", "0.001"), ("JPY", "312", "1")])
def sums(request, settings):
    """A price with all of its decimals, and the smallest coin."""
    settings.PARLEY_CURRENCY, *amounts = request.param
    return tuple(map(Decimal, amounts))


def test_a_price_is_listed_found_offered_on_and_paid_to_the_last_coin(db, client, sums):
    price, coin = sums
    seller, buyer = Agent("sam"), Agent("bea")
    assert seller.post("listings", title="Lamp", price=str(price + coin / 10)).status_code == 400
    listing = make_listing("Lamp", seller=seller.user, price=price, shipping_price=coin)

    def found(**budget):
        return [card["price"] for card in buyer.get("listings", **budget).json()["results"]]

    assert found(min_price=price, max_price=price) == [str(price)]
    assert found(max_price=price - coin) == found(min_price=price + coin) == []
    offer = buyer.post("offers", listing=listing.pk, amount=str(price - coin)).json()
    assert offer["amount"] == str(price - coin)

    client.force_login(seller.user)
    assert f'"{price}"' in client.post("/imports/export/").getvalue().decode()
    client.force_login(buyer.user)
    checkout = f"/listings/{listing.pk}/checkout/"
    assert f'name="price" value="{price}"' in client.get(checkout).text
    form = {"price": price, "shipping_price": coin, "delivery": "shipping", "address": "1 Mill Rd"}
    assert format_price(price + coin) in client.post(checkout, form, follow=True).text
    assert str(Order.objects.get().total) == str(price + coin)


def test_the_admin_takes_no_coin_that_does_not_exist(db, sums):
    price, coin = sums
    form = modelform_factory(Listing, fields=["price"])
    assert form({"price": price}).is_valid() and not form({"price": price + coin / 10}).is_valid()


def test_the_chat_and_pasted_lists_read_the_decimals(settings, sums):
    price, _ = sums
    code = settings.PARLEY_CURRENCY
    assert labelled_sum(str(price), f"would you take {price}?", code) == price
    assert Offer(amount=price).model_dump(mode="json")["amount"] == str(price)
    assert price_of(f"Lamp {price} {code}").value == price
    assert reduced(price, "10%").as_tuple().exponent == price.as_tuple().exponent


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(coins=st.integers(1, 99_999_999))
def test_every_price_shown_reads_back(sums, coins):
    amount = coins * sums[1]
    assert parse_amount(format_price(amount)) == parse_amount(plain_amount(amount)) == amount
    assert [found.value for found in find_amounts(format_price(amount))] == [amount]


def test_a_fraction_stored_under_another_currency_is_not_rounded_away(db, settings):
    make_listing("Lamp", price=Decimal("1500.50"))
    settings.PARLEY_CURRENCY = "JPY"
    assert format_price(Listing.objects.get().price) == "¥1,500.5"
