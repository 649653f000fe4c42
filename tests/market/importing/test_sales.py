from datetime import date

import pytest
from django.utils import timezone

from market.importing.services.sales import change_due_prices
from market.listings.models import Listing

FILE = (
    "Type,SKU,Name,Regular price,Sale price,Date sale price starts,Date sale price ends\n"
    "simple,a,Lamp,10,8,2031-03-05 0:00:00,2031-03-09 23:59:59\n"
)


@pytest.fixture
def price_on(monkeypatch, db):
    def price_on(day):
        monkeypatch.setattr(timezone, "localdate", lambda: date(2031, 3, day))
        change_due_prices()
        return Listing.objects.values_list("price", flat=True).first()

    return price_on


def test_a_sale_starts_and_ends_on_its_days(run, price_on):
    price_on(1)
    run(FILE), run(FILE)
    assert [price_on(day) for day in (4, 5, 9, 10, 11)] == [10, 8, 8, 10, 10]


def test_a_price_that_the_seller_has_set_since_stays(run, price_on):
    price_on(6)
    run(FILE)
    Listing.objects.update(price=7)
    assert price_on(10) == 7


def test_a_reserved_listing_keeps_the_sale_price_until_it_is_back(run, price_on):
    price_on(6)
    run(FILE)
    Listing.objects.update(status="reserved")
    assert price_on(10) == 8 and run(FILE)["skipped"]
    Listing.objects.update(status="active")
    assert price_on(11) == 10


def test_a_later_file_can_prolong_the_sale(run, price_on):
    price_on(6)
    run(FILE), run(FILE.replace("03-09", "03-20"))
    assert [price_on(10), price_on(21)] == [8, 10]
