import re
from decimal import Decimal
from html import unescape

import pytest

from chat.suggestions import ANYWHERE, about_listing
from market.listings.models import Listing
from tests.market.samples import make_listing


def suggested(response):
    return [unescape(text) for text in re.findall('data-say="(.*?)"', response.text)]


@pytest.mark.parametrize(
    ("price", "offer"),
    [("120", "$100"), ("55", "$49"), ("4.50", "$4"), ("24999", "$22,000"), ("1", ""), ("0", "")],
)
def test_the_suggested_offer_is_a_round_figure_under_the_price(price, offer):
    found = about_listing(Listing(price=Decimal(price)))
    haggling = [each.text for each in found if each.topic == "Haggle"]
    assert haggling == ([f"Would they take {offer} for it?"] if offer else [])


@pytest.mark.django_db
def test_only_someone_who_could_buy_a_listing_is_prompted_to(client):
    listing, sold = make_listing(), make_listing(status="sold")
    general = [each.text for each in ANYWHERE]
    assert "I'll take it" in suggested(client.get(listing.get_absolute_url()))
    assert suggested(client.get(sold.get_absolute_url())) == general
    assert suggested(client.get("/listings/999999/")) == general
    client.force_login(listing.seller)
    assert suggested(client.get(listing.get_absolute_url())) == general


@pytest.mark.django_db
def test_suggestions_follow_the_cards_in_the_reply_and_on_the_next_page(client):
    make_listing("Oak desk"), make_listing("Pine desk")
    reply = client.post("/chat/say", {"message": "desk"}, HTTP_HX_REQUEST="true")
    assert suggested(reply)[:2] == [
        "Compare the first two",
        "Would they take $81 for the first one?",
    ]
    assert suggested(client.get("/")) == suggested(reply)
