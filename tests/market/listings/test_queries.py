import pytest

from market.listings import queries
from market.listings.models import Category
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def test_listings_by_id_keeps_the_order_and_drops_the_withdrawn(django_assert_num_queries):
    active, sold, gone = (make_listing(status=s) for s in ("active", "sold", "withdrawn"))
    with django_assert_num_queries(2):
        found = queries.listings_by_id([sold.pk, gone.pk, 10**30, active.pk])
        cards = [(listing, listing.seller, listing.cover) for listing in found]
    assert cards == [(sold, sold.seller, None), (active, active.seller, None)]


def test_only_categories_with_something_for_sale_are_named():
    for name, status in [("Toys", "active"), ("Books", "active"), ("Tools", "sold")]:
        make_listing(category=Category.objects.create(name=name, slug=name), status=status)
    assert queries.category_names() == ["Books", "Toys"]
