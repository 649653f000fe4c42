"""A conversation of each kind, which must end alike whichever model tier reads it.

A turn is the message, the local model's command and the hosted model's action. The action comes
from the mock, so it passes the schema and the grounding. `e2e/language` asks the real local model.
"""

from urllib.parse import parse_qs, urlsplit

import pytest

from chat.hosted.mock_replies import actions
from chat.service import handle_chat
from market.look import get_look
from tests.chat.conftest import Said, Talk
from tests.market.samples import make_listing, make_offer, make_user

SOFAS = {
    "leather": ("Leather sofa", 300, "Oakland, CA", "good", None, "It is 84 inches wide."),
    "velvet": ("Velvet sofa", 200, "Oakland, CA", "like_new", 40, "It is 70 inches wide."),
    "linen": ("Linen sofa", 100, "Boise, ID", "fair", None, "The covers are washable."),
}


@pytest.fixture(params=["local", "hosted"])
def say(request, db, monkeypatch):
    talk = Talk(monkeypatch)
    mock = request.getfixturevalue("mock") if request.param == "hosted" else None

    def say(message, command, kind, *, viewing=None, at="", **fields):
        context = {"viewing": viewing and viewing.pk, "page": at}
        if mock:
            mock.script(actions({"type": kind, **fields}))
            outcome = handle_chat(
                visitor=talk.visitor, message=message, tiers=("hosted",), **context
            )
            return Said(outcome)
        return talk(command, message, **context)

    say.visitor = talk.visitor
    return say


@pytest.fixture
def sofas(db):
    names = ("pickup_place", "condition", "shipping_price", "description")
    return {
        sku: make_listing(title, price, sku=sku, **dict(zip(names, rest, strict=True)))
        for sku, (title, price, *rest) in SOFAS.items()
    }


def chips(said):
    return [chip["label"] for chip in said.json["chips"]]


def test_shopping(say, sofas):
    def refine(message, roles, **fields):
        return say(message, f"refine | {roles}", "search", refine=True, **fields)

    command = "search sofa | in Oakland | not leather | wish comfy"
    wanted = {"near": ["Oakland"], "radius_km": 0, "excluded": ["leather"], "wishes": ["comfy"]}
    said = say("a comfy sofa in Oakland, not leather", command, "search", query="sofa", **wanted)
    assert said.cards == ["velvet"] and "I can't filter by “comfy”" in said.text
    assert "not leather" in chips(said)
    assert refine("what about Boise", "in Boise", near=["Boise"], radius_km=0).cards == ["linen"]
    assert len(refine("anywhere", "drop place", drop=["place"]).cards) == 2
    said = refine("leather or velvet", "with leather or velvet", required=["leather or velvet"])
    assert set(said.cards) == {"leather", "velvet"}
    assert refine("only ones that ship", "ships", ships=True).cards == ["velvet"]
    said = say(
        "like new?", "refine | condition like new", "search",
        refine=True, condition="like_new", at="/browse/?q=sofa",
    )  # fmt: skip
    assert said.cards == ["velvet"]


def test_cards_keep_their_numbers(say, sofas):
    said = say("I'll take the cheaper one", "buy cheaper", "checkout", refs=["cheaper"])
    assert (said.types, said.go_to) == (["none"], None)
    cards = say("sofas", "search sofa", "search", query="sofa").cards
    assert say("compare 2 and 3", "compare 2 | 3", "compare", refs=["2", "3"]).named == cards[1:]
    assert say("number 2", "show number 2", "show", refs=["number 2"]).named == [cards[1]]
    said = say("buy the linen sofa", "buy linen sofa", "checkout", refs=["linen sofa"])
    assert said.named == ["linen"]


def test_questions(say, sofas):
    def ask(message, command, **fields):
        return say(message, f"check {command}", "show", question=message, **fields)

    say("sofas", "search sofa", "search", query="sofa")
    said = ask("where are they?", "them | place", refs=["them"], facts=["place"])
    assert "Linen sofa: Pickup is in Boise, ID." in said.text and len(said.named) == 3
    said = ask(
        "which is least wide?", "them | least wide", refs=["them"], rank="least", measure="wide"
    )
    assert said.named == ["velvet"]
    said = ask("are the covers washable?", "it", viewing=sofas["linen"])
    assert said.action["answered"] and "The covers are washable." in said.text
    said = say("and the velvet?", "check velvet | again", "show", refs=["velvet"], again=True)
    assert (said.named, said.action["answered"]) == (["velvet"], False)
    said = ask("any pets in the house?", "it")
    assert not said.action["answered"] and "Ask the seller" in said.buttons


def test_haggling(say, sofas):
    message = "it says 300, I hoped for 220, but I could do 260"
    said = say(message, "offer it | at 260", "offer", amount=260, viewing=sofas["leather"])
    assert (said.action["amount"], said.named) == ("260.00", ["leather"])
    assert say("offer 40", "offer it | at 400", "offer", amount=400).action["amount"] is None
    said = say("offer €80", "offer it | at 80", "offer", amount=80)
    assert (said.action["amount"], said.go_to) == (None, None) and "in USD?" in said.text
    message, draft = "ask if he would take 50 and my max is 80", ["Would you take 50?"]
    said = say(message, "ask it | if he would take 50", "message", draft=draft)
    (sent,) = parse_qs(urlsplit(said.go_to).query)["draft"]
    assert "take 50?" in sent and "80" not in sent


def test_answering_an_offer(say):
    offer = make_offer()
    url, say.visitor.user = offer.get_absolute_url(), offer.listing.seller
    for response in ("accept", "decline"):
        assert say(f"{response} it", response, "respond", response=response).go_to == url
    said = say("counter at 80", "counter | at 80", "respond", response="counter", amount=80)
    assert said.go_to == f"{url}?amount=80"
    say.visitor.user = offer.buyer
    assert say("take my offer back", "withdraw", "respond", response="withdraw").go_to == url


def test_selling(say, sofas):
    say("sofas", "search sofa", "search", query="sofa")
    said = say(
        "selling my iPhone 12 64GB, barely used, 320, in Boise, 8 to ship, comes with a case",
        "sell iPhone 12 64GB | price 320 | condition like new | place Boise | shipping 8"
        " | note comes with a case",
        "sell", title="iPhone 12 64GB", price=320, condition="like_new", place="Boise",
        ships=True, shipping_price=8, notes=["comes with a case"],
    )  # fmt: skip
    form = {
        "title": ["iPhone 12 64GB"],
        "price": ["320"],
        "condition": ["like_new"],
        "pickup_place": ["Boise"],
        "shipping_price": ["8"],
        "description": ["Comes with a case."],
    }
    assert parse_qs(urlsplit(said.go_to).query) == form
    said = say("make it 160", "edit | price 160", "sell", edit=True, price=160, at=said.go_to)
    assert parse_qs(urlsplit(said.go_to).query) == form | {"price": ["160"]}


def test_their_own_listings(say, sofas):
    say.visitor.user = make_user("sam")
    trek = make_listing("Trek bike", "320", seller=say.visitor.user)
    make_offer(trek)
    message, own = "drop the price of my Trek to 280", {"refs": ["Trek"]}
    said = say(message, "price Trek | at 280", "manage", change="price", amount=280, **own)
    assert said.go_to.endswith(f"/{trek.pk}/change/?price=280")
    for change, move in {"sold": "mark_sold", "remove": "withdraw", "relist": "relist"}.items():
        said = say(f"{change}: my Trek", f"{change} Trek", "manage", change=change, **own)
        assert said.go_to.endswith(f"/{trek.pk}/change/?move={move}")
    said = say("what should I charge for my sofa?", "value sofa", "appraise", query="sofa")
    assert "I saw 3 similar listings" in said.text and "Around $200" in said.text


def test_restyling(say):
    said = say("fade teal to navy", "gradient teal | navy", "theme", gradient=["teal", "navy"])
    assert "teal" in said.text and "#" not in said.text
    say("dark mode", "dark", "theme", mode="dark")
    say("take the gradient off", "undo gradient", "undo", part="gradient")
    look = get_look(say.visitor)
    assert (look.mode, bool(look.gradient)) == ("dark", False)
    say("redo that", "redo", "redo")
    look = get_look(say.visitor)
    assert look.gradient
    assert "can't change that" in say("a bigger logo", "none look", "none", about="look").text
    assert get_look(say.visitor) == look


def test_safety_and_their_pages(say):
    said = say("is a deposit safe?", "answer safety", "answer", topic="safety")
    assert "A deposit or payment sent in advance is not protected" in said.text
    for page, url in {"alerts": "/saved/alerts/", "offers": "/offers/"}.items():
        assert say(f"show my {page}", f"open {page}", "open", page=page).go_to == url


def test_answering_the_chats_own_questions(say, sofas):
    say("sofas", "search sofa", "search", query="sofa")
    asked = say("offer 90", "offer it | at 90", "offer", refs=["it"], amount=90)
    assert asked.types == ["none"]
    said = say("the linen one", "pick linen", "pick", refs=["linen"])
    assert (said.types, said.named, said.action["amount"]) == (["offer"], ["linen"], "90.00")
    say("any warranty?", "check it", "show", refs=["it"], question="any warranty?")
    said = say("yes please", "yes", "pick")
    assert parse_qs(urlsplit(said.go_to).query)["draft"] == ["Hello! Any warranty?"]


def test_widening_a_search(say, sofas):
    assert say("a linen sofa", "search linen sofa", "search", query="linen sofa").cards == ["linen"]
    wider = {"refine": True, "drop": ["linen"], "required": ["velvet"], "also": True}
    said = say("or velvet", "refine | drop linen | with velvet | also", "search", **wider)
    assert sorted(said.cards) == ["linen", "velvet"]
