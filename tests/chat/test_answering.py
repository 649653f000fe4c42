from decimal import Decimal

import pytest

from chat import router
from chat.actions import Checkout
from chat.service import handle_chat
from chat.tiers import Choice
from market.models import Visitor
from market.trade.offers import counter_offer
from tests.market.samples import make_listing, make_offer, make_user, status_of


@pytest.fixture
def say(db, monkeypatch):
    """The tier makes the worst guess: a checkout of whatever is on the screen."""
    monkeypatch.setitem(router.TIERS, "given", lambda question: Choice("local", (Checkout(),)))

    def say(name, message, **options):
        visitor, _ = Visitor.objects.get_or_create(user=name and make_user(name))
        return handle_chat(visitor=visitor, message=message, tiers=("given",), **options)

    return say


@pytest.mark.parametrize(
    ("message", "query"),
    [
        ("accept the offer", ""),
        ("OK, I’ll accept buyer's offer!", ""),
        ("turn down the offer on my desk", ""),
        ("accept the offer of $70", ""),
        ("counter with 80", "?amount=80"),
        ("make a counter-offer of $82.50 for the desk", "?amount=82.50"),
    ],
)
def test_an_answer_opens_the_offer_and_sends_nothing(say, client, message, query):
    offer = make_offer()
    assert say("seller", message).go_to == offer.get_absolute_url() + query
    assert status_of(offer) == "pending"
    client.force_login(offer.listing.seller)
    form = client.get(offer.get_absolute_url() + query).context["form"]
    assert form["amount"].value() == query.removeprefix("?amount=")


def test_a_buyer_accepts_only_what_the_seller_offers(say):
    offer = make_offer()
    assert say("buyer", "accept the offer").turn.reply == "You have no offer to accept."
    assert say("buyer", "withdraw my offer").go_to == offer.get_absolute_url()
    counter = counter_offer(offer=offer, user=offer.listing.seller, amount=Decimal(80))
    assert say("buyer", "accept the counter offer").go_to == counter.get_absolute_url()
    assert say("stranger", "accept the offer").go_to is None
    assert say(None, "accept the offer").turn.reply == "Sign in first."


def test_of_several_offers_it_takes_the_one_named_or_in_view_or_asks(say):
    desk, lamp = make_offer(), make_offer(make_listing("Brass lamp"), "60", "lena")
    for unclear in ("accept the offer", "accept the offer for the piano"):
        asked = say("seller", unclear)
        assert (asked.go_to, asked.turn.reply) == (None, "Which offer do you mean?")
        assert asked.turn.buttons[0]["label"] == "$60 for Brass lamp, from lena"
    assert say("seller", "decline lena's offer").go_to == lamp.get_absolute_url()
    in_view = say("seller", "accept the offer", viewing=desk.listing_id)
    assert in_view.go_to == desk.get_absolute_url()


@pytest.mark.parametrize(
    "message",
    [
        "would they accept an offer of 70",
        "I'll accept an offer of 50 for my bike",
        "counter with 42 on the Kindle",
        "counter with 4 drawers",
        "counter stool for 80",
        "accept the offer for the desk and show me lamps",
    ],
)
def test_other_messages_are_left_to_the_tier(say, message):
    make_offer()
    assert "open" not in [action["type"] for action in say("seller", message).turn.actions]
