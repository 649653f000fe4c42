import pytest

from chat import router
from chat.api import outcome_json
from chat.local.tier import read_actions
from chat.service import handle_button, handle_chat
from chat.tiers import Choice
from market.accounts.visitors import new_visitor
from market.demo import load_demo
from market.search import embed_pending


@pytest.fixture
def demo(db, meaning):
    """The demo catalog, embedded by the real embedder."""
    load_demo()
    embed_pending()


class Talk:
    """One visitor's chat, with the command given: what code does after a model has chosen."""

    def __init__(self, monkeypatch):
        self.visitor, self._monkeypatch = new_visitor(), monkeypatch

    def __call__(self, command, message=None, *, rival="", remark="", **options):
        message = message or command.replace("\n", " and ")
        readings = [read_actions(text, message) if text else () for text in (command, rival)]
        choice = Choice("local", readings[0], rival=readings[1], remark=remark)
        self._monkeypatch.setitem(router.TIERS, "given", lambda question: choice)
        outcome = handle_chat(visitor=self.visitor, message=message, tiers=("given",), **options)
        return Said(outcome)

    def press(self, said, label):
        (button,) = (b["button"] for b in said.json["buttons"] if b["label"].startswith(label))
        return Said(handle_button(visitor=self.visitor, button=button))


class Said:
    def __init__(self, outcome):
        self.json, self.go_to = outcome_json(outcome), outcome.go_to
        self.text, self.action = self.json["reply"], self.json["actions"][0]
        self.types = [action["type"] for action in self.json["actions"]]
        self.cards = [card["sku"] for card in self.json["cards"]]
        self.buttons = [button["label"] for button in self.json["buttons"]]
        skus = {card["id"]: card["sku"] for card in self.json["cards"]}
        self.named = [skus[pk] for pk in self.action.get("listings", ())]


@pytest.fixture
def talk(demo, monkeypatch):
    return Talk(monkeypatch)
