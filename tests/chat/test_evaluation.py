import csv
import json
from contextlib import closing

import pytest
from django.core.management import call_command

from chat.actions import Checkout
from chat.evaluation.cases import CONVERSATIONS, OWN_CASES, TOWN_CATALOG, read_cases
from chat.evaluation.playing import play
from chat.evaluation.sandbox import talking_to
from chat.evaluation.scoring import mistake
from chat.router import TIERS
from chat.tiers import Choice
from e2e.site import Site
from tests.parley.sites import SHARING_THE_CORES

CARDS = [{"id": 1, "sku": "a", "price": "10.00"}, {"id": 2, "sku": "b", "price": "30.00"}]
NEAR_MISS = {"id": 3, "sku": "c", "price": "50.00", "match": False}
DRAFT = {"type": "message", "url": "/write/?draft=Is+Friday+fine%3F"}


@pytest.mark.parametrize(
    ("expect", "action", "right"),
    [
        ({"action": "search", "first": ["a"], "max_price": 30}, {"type": "search"}, True),
        ({"action": "search", "first": ["b"]}, {"type": "search"}, False),
        ({"action": "search", "max_price": 20}, {"type": "search"}, False),
        ({"action": "search", "empty": True}, {"type": "search"}, False),
        ({"action": "checkout", "shown": [-1]}, {"type": "checkout", "listings": [2]}, True),
        ({"action": "checkout", "shown": [2]}, {"type": "checkout", "listings": [2]}, False),
        ({"action": "show", "listings": ["a"]}, {"type": "show", "listings": [2]}, False),
        ({"action": "sell", "price": 12.5}, {"type": "sell", "price": "12.50"}, True),
        ({"action": "sell", "price": None}, {"type": "sell", "price": "12.50"}, False),
        ({"all": [{"action": "undo"}, {"action": "reset"}]}, {"type": "undo"}, False),
        ({"not": ["checkout"]}, {"type": "checkout"}, False),
        ({"not": ["checkout"]}, {"type": "none"}, True),
        ({"action": "show", "answered": False}, {"type": "show", "answered": False}, True),
        ({"action": "show", "answered": True}, {"type": "show", "answered": False}, False),
        ({"action": "show", "reply_has": ["oak"]}, {"type": "show"}, True),
        ({"action": "show", "reply_has": ["oak", "pine"]}, {"type": "show"}, False),
        ({"action": "sell", "notes_has": "dent"}, {"type": "sell", "notes": ["A dent"]}, True),
        ({"action": "message", "draft_has": ["friday fine"], "draft_lacks": ["80"]}, DRAFT, True),
        ({"action": "message", "draft_has": ["friday", "80"]}, DRAFT, False),
        ({"action": "message", "draft_lacks": ["friday", "80"]}, DRAFT, False),
    ],
)
def test_scoring(expect, action, right):
    reply = {"actions": [action], "cards": CARDS, "reply": "Oak."}
    assert (mistake(expect, reply, [CARDS]) == "") is right


@pytest.mark.parametrize(
    ("expect", "cards", "right"),
    [
        ({"within": ["a", "b"], "includes": ["b"]}, [*CARDS, NEAR_MISS], True),
        ({"within": ["a"]}, CARDS, False),
        ({"includes": ["c"]}, [*CARDS, NEAR_MISS], False),
        ({"empty": True}, [NEAR_MISS], True),
        ({}, [NEAR_MISS], False),
        ({"max_price": 30}, [*CARDS, NEAR_MISS], False),
    ],
)
def test_a_near_miss_counts_only_against_the_budget(expect, cards, right):
    reply = {"actions": [{"type": "search"}], "cards": cards}
    assert (mistake({"action": "search", **expect}, reply, []) == "") is right


@pytest.mark.parametrize(("key", "right"), [("first_shown", True), ("shown", False)])
def test_a_place_is_among_the_first_or_the_last_cards(key, right):
    cards = {"hi": [], "search": CARDS, "compare": CARDS[::-1], "buy": CARDS[1:]}

    def say(message, conversation):
        actions = [{"type": "checkout", "listings": [2]}]
        return {"conversation": "token", "actions": actions, "cards": cards[message]}

    expect = {"action": "checkout", key: [1]}
    case = {"before": ["hi", "search", "compare"], "say": "buy", "expect": expect}
    assert (play(case, say).mistake == "") is right


def test_the_conversations_name_listings_of_their_store():
    with TOWN_CATALOG.open(encoding="utf-8", newline="") as file:
        stocked = {row["sku"] for row in csv.DictReader(file)}
    named = set()
    for case in read_cases(CONVERSATIONS):
        named.add(case.get("viewing"))
        for key in ("first", "within", "includes", "listings"):
            named.update(case["expect"].get(key, ()))
    assert named - stocked == {None}


def test_conversations_are_played_on_the_town_store(tmp_path):
    expect = {"action": "search", "within": ["kayak"], "includes": ["kayak"]}
    cases = [{"say": thing, "expect": expect} for thing in ("kayak", "rug")]
    (tmp_path / "cases").write_text("\n".join(map(json.dumps, cases)))
    options = ("--conversations", "--tier", "keyword", "--cases", tmp_path / "cases", "--json")
    with closing(Site({"PARLEY_LOCAL_MODEL": "off"})) as site:
        site.take_templates()
        total = json.loads(site.manage("chat_eval", *options).stdout)
    assert (total["right"], total["cases"]) == (1, 2)


@pytest.mark.django_db
def test_a_conversation_starts_on_the_page_that_it_names(monkeypatch):
    call_command("import_listings", TOWN_CATALOG, seller="seller")
    monkeypatch.setitem(TIERS, "local", lambda question: Choice("local", (Checkout(refs=("it",)),)))
    case = {"say": "buy it", "expect": {"action": "checkout", "listings": ["kayak"]}}
    assert play(case, talking_to("local", "kayak")).mistake == ""
    assert play(case, talking_to("local", "rug")).mistake == "expected listings ['kayak']"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_cases_saved_on_windows(tmp_path, encoding):
    text = OWN_CASES.read_text(encoding="utf-8").replace("\n", "\r\n\r\n")
    (tmp_path / "cases").write_bytes(text.encode(encoding))
    assert read_cases(tmp_path / "cases") == read_cases(OWN_CASES)


@pytest.mark.parametrize(
    "line", ["{", '{"say": "hi"}', '{"say": "hi", "expect": {"all": [3]}}', '{"say": 1}', "[]"]
)
def test_a_bad_case_is_named_by_its_line(tmp_path, line):
    (tmp_path / "cases").write_text(f"\n{line}")
    with pytest.raises(ValueError, match="line 2"):
        read_cases(tmp_path / "cases")


def test_the_command_scores_the_real_model_and_leaves_the_store_alone():
    with closing(Site(SHARING_THE_CORES)) as site:
        site.take_templates()
        total = json.loads(site.manage("chat_eval", "--limit", "20", "--json").stdout)
        count = "from market.listings.models import Listing; print(Listing.objects.count())"
        assert site.manage("shell", "--no-imports", "-c", count).stdout == "0\n"
    assert total["cases"] == 20
    assert total["right"] >= 17


def test_a_tier_that_cannot_answer_stops_the_command():
    with closing(Site({"PARLEY_LOCAL_MODEL": "off"})) as site:
        site.take_templates()
        refused = site.manage("chat_eval", "--tier", "hosted", check=False)
    assert refused.returncode == 1
    assert "Stopped after 0 cases" in refused.stderr
