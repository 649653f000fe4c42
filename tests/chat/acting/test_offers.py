from decimal import Decimal

import pytest

from market.accounts.models import Visitor
from market.trade.services.offers import counter_offer
from tests.chat.conftest import Talk
from tests.market.samples import make_listing, make_offer, make_user, status_of


@pytest.fixture
def say(db, monkeypatch):
    def say(name, command, **options):
        talk = Talk(monkeypatch)
        talk.visitor, _ = (
            Visitor.objects.get_or_create(user=make_user(name)) if name else (talk.visitor, 0)
        )
        return talk(command, **options)

    return say


@pytest.mark.parametrize(
    ("command", "query"),
    [
        ("accept", ""),
        ("accept it", ""),
        ("accept buyer", ""),
        ("decline desk", ""),
        ("accept $70", ""),
        ("counter | at 80", "?amount=80"),
        ("counter desk | at 82.50", "?amount=82.50"),
    ],
)
def test_an_answer_opens_the_offer_and_sends_nothing(say, client, command, query):
    offer = make_offer()
    said = say("seller", command)
    assert (said.types, said.go_to) == (["respond"], offer.get_absolute_url() + query)
    assert status_of(offer) == "pending"
    client.force_login(offer.listing.seller)
    form = client.get(said.go_to).context["form"]
    assert form["amount"].value() == query.removeprefix("?amount=")


def test_a_buyer_accepts_only_what_the_seller_offers(say):
    offer = make_offer()
    assert say("buyer", "accept").text == "You have no offer to accept."
    assert say("buyer", "withdraw").go_to == offer.get_absolute_url()
    counter = counter_offer(offer=offer, user=offer.listing.seller, amount=Decimal(80))
    assert say("buyer", "accept").go_to == counter.get_absolute_url()
    assert say("stranger", "accept").go_to is None
    assert say(None, "accept").text == "Sign in to see any offer to accept."


def test_of_several_offers_it_takes_the_one_named_or_in_view_or_asks(say):
    desk, lamp = make_offer(), make_offer(make_listing("Brass lamp"), "60", "lena")
    for unclear in ("accept", "accept piano"):
        asked = say("seller", unclear)
        assert (asked.go_to, asked.text) == (None, "Which offer do you mean?")
        assert asked.buttons[0] == "$60 for Brass lamp, from lena"
    assert say("seller", "decline lena's").go_to == lamp.get_absolute_url()
    assert say("seller", "accept", viewing=desk.listing_id).go_to == desk.get_absolute_url()


@pytest.mark.parametrize(
    ("asked", "answer", "meant"),
    [
        ("counter", "lena's", 1),
        ("counter", "$65", 2),
        ("counter", "desk", 0),
        ("counter", "2", 1),
        ("counter", "last", 0),
        ("counter lamp", "last", 1),
        ("counter piano", "omar", 2),
    ],
)
def test_which_offer_can_be_answered_by_typing(db, monkeypatch, asked, answer, meant):
    lamp = make_listing("Brass lamp")
    offers = make_offer(), make_offer(lamp, "60", "lena"), make_offer(lamp, "65", "omar")
    talk = Talk(monkeypatch)
    talk.visitor, _ = Visitor.objects.get_or_create(user=lamp.seller)
    assert talk(f"{asked} | at 80").text == talk("yes").text == "Which offer do you mean?"
    assert talk(f"pick {answer}").go_to == offers[meant].get_absolute_url() + "?amount=80"


def test_with_no_offer_waiting_agreement_opens_nothing_and_a_counter_is_an_offer(say):
    lamp = make_listing("Brass lamp")
    agreed = say("buyer", "accept", viewing=lamp.pk)
    assert (agreed.types, agreed.go_to, agreed.buttons[0]) == (["none"], None, "Buy it")
    countered = say("buyer", "counter | at 42", viewing=lamp.pk).action
    assert (countered["type"], countered["amount"]) == ("offer", "42.00")
