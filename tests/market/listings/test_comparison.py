import pytest

from market.listings.comparison import comparison_url
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def test_the_comparison_shows_what_is_public_in_the_order_picked(client):
    dear = make_listing("Dear", "90", condition="good", shipping_price=5)
    cheap, sold = make_listing("Cheap", "20"), make_listing("Gone", "1", status="sold")
    hidden = make_listing("Secret", status="draft")
    page = client.get(comparison_url([cheap.pk, dear.pk, dear.pk, sold.pk, hidden.pk]))
    rows = {row.name: [(c.text, c.note) for c in row.cells] for row in page.context["rows"]}
    assert rows["Price"] == [("$20", "Lowest"), ("$90", ""), ("$1", "Sold")]
    assert rows["Shipping"][:2] == [("Pickup only", ""), ("Ships for $5", "")]
    assert "Pickup" not in rows
    assert "Secret" not in page.text
    assert "1 of the listings that were picked is no longer here" in page.text


def test_the_comparison_explains_too_few_and_too_many(client):
    assert "Nothing to compare" in client.get("/compare/?listing=x").text
    page = client.get(comparison_url(make_listing().pk for _ in range(6)))
    assert "so 2 were left out" in page.text
