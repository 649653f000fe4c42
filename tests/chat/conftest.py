import pytest
from django.apps import apps

from chat import router
from chat.api import outcome_json
from chat.local.tier import read_actions
from chat.service import handle_button, handle_chat
from chat.tiers import Choice
from market.accounts.visitors import new_visitor
from market.demo import load_demo
from market.search import embed_pending


@pytest.fixture(scope="session")
def demo_rows():
    return {}


@pytest.fixture
def demo(db, meaning, demo_rows):
    """The demo catalog, embedded by the real embedder.

    After the first test it is a copy of the rows, which is quicker, and has no photo files.
    """
    if demo_rows:
        for model, rows in demo_rows.items():
            model.objects.bulk_create(rows)
        return
    empty = [m for m in apps.get_models(include_auto_created=True) if not m.objects.exists()]
    load_demo()
    embed_pending()
    demo_rows.update({model: list(model.objects.order_by("pk")) for model in empty})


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
