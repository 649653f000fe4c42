import pytest

from market import queries
from market.cards import card_json
from market.content.models import Policy
from market.content.policies import DEFAULT_POLICIES, policy_text
from market.models import Category
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def test_listings_by_id_keeps_the_order_and_drops_the_withdrawn(django_assert_num_queries):
    active, sold, gone = (make_listing(status=s) for s in ("active", "sold", "withdrawn"))
    with django_assert_num_queries(2):
        found = queries.listings_by_id([sold.pk, gone.pk, 10**30, active.pk])
        cards = [card_json(listing) for listing in found]
    assert [(card["id"], card["price"]) for card in cards] == [
        (sold.pk, "90.00"),
        (active.pk, "90.00"),
    ]


def test_only_categories_with_something_for_sale_are_named():
    for name, status in [("Toys", "active"), ("Books", "active"), ("Tools", "sold")]:
        make_listing(category=Category.objects.create(name=name, slug=name), status=status)
    assert queries.category_names() == ["Books", "Toys"]


def test_the_operators_policy_replaces_the_default():
    assert set(DEFAULT_POLICIES) == set(Policy.Topic.values)
    Policy.objects.create(topic="fees", text="Five percent.")
    assert policy_text("fees") == "Five percent."
    assert policy_text("returns") == DEFAULT_POLICIES["returns"]
