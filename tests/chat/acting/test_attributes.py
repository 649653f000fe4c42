import pytest

from chat import router
from chat.local.catalog import visitor_message
from chat.service import handle_chat
from chat.tiers import Choice
from market.listings.attributes.services import add_category
from market.listings.models import Category
from tests.chat.conftest import Talk
from tests.market.samples import make_listing


@pytest.fixture
def talk(db, monkeypatch):
    cars, tech, clothes = (add_category(name=name) for name in ("Cars", "Electronics", "Clothing"))
    for sku, title, category, attributes, description in [
        ("filled", "Green car", cars, {"year": "2012", "mileage": "98000 miles"}, ""),
        ("written", "2008 Honda car", cars, {}, "Only 60,000 miles. Manual."),
        ("worn", "2006 Ford car", cars, {"mileage": "180000 miles"}, ""),
        ("old", "1999 Saab car", cars, {}, "110k miles."),
        ("silent", "Blue car", cars, {}, ""),
        ("8gb", "Thin laptop", tech, {"ram": "8 GB", "storage": "256 GB"}, ""),
        ("32gb", "Fast laptop", tech, {"ram": "32 GB"}, ""),
        ("clear", "Phone 128GB", tech, {}, ""),
        ("unclear", "Old phone", tech, {}, "The 128GB one."),
        ("medium", "Rain jacket", clothes, {"size": "M"}, ""),
        ("large", "Ski jacket", clothes, {"size": "L"}, ""),
    ]:
        make_listing(
            title, sku=sku, category=category, attributes=attributes, description=description
        )
    return Talk(monkeypatch)


def chips(said):
    return [chip["label"] for chip in said.json["chips"]]


def test_spans_become_filters_that_follow_ups_replace_and_drop(talk):
    said = talk("search car | with 2005 or newer | wish under 120k miles")
    assert sorted(said.cards) == ["filled", "written"]
    assert chips(said) == ["car", "year: 2005 or newer", "mileage: under 120,000 miles"]
    assert said.text.endswith("1 more may fit, but does not say.")
    assert talk("refine | wish under 70k miles").cards == ["written"]
    assert sorted(talk("refine | drop mileage").cards) == ["filled", "worn", "written"]
    said = talk("refine | with before 2007")
    assert (said.cards, said.action["fields"]) == (["worn"], ["year>=2005", "year<2007"])
    assert sorted(talk.press(said, "Include those").cards) == ["silent", "worn"]
    assert "field=year%3E%3D2005" in talk("watch", "tell me when one is listed").action["url"]


def test_a_bare_number_moves_the_bound(talk):
    talk("search car | wish the odometer should be below 100k miles")
    assert chips(talk("refine | with 130k miles")) == ["car", "mileage: up to 130,000 miles"]


def test_the_model_is_told_of_a_chosen_value_so_that_it_can_widen_or_drop_it(talk, monkeypatch):
    assert talk("search car | with Honda").cards == ["written"]
    said = talk("refine | drop Honda | with Ford | also")
    assert sorted(said.cards) == ["worn", "written"]
    told = []
    monkeypatch.setitem(
        router.TIERS, "given", lambda it: told.append(visitor_message(it)) or Choice("local", ())
    )
    handle_chat(visitor=talk.visitor, message="hm", tiers=("given",))
    assert told == ["AFTER: search car, Honda or Ford\nVISITOR: hm"]
    assert talk("refine | drop Honda").cards == ["worn"]


def test_dropping_the_only_word_keeps_the_kind_of_thing(talk):
    assert talk("search Saab").cards == ["old"]
    said = talk("refine | not Saab")
    assert sorted(said.cards) == ["filled", "silent", "worn", "written"]
    assert "not Saab" in chips(said) and said.action["category"] == "cars"


def test_the_things_own_fields_decide_what_a_span_means(talk):
    assert talk("search laptop | wish at least 16gb").cards == ["32gb"]
    assert talk("search jacket | with size medium").cards == ["medium"]
    assert sorted(talk("search phone | with 128gb").cards) == ["clear", "unclear"]
    said = talk("search jacket | with 2005 or newer")
    assert (len(said.cards), chips(said)) == (2, ["jacket"])
    assert "I can't filter by “2005 or newer”" in said.text


def test_a_length_is_a_screens_only_for_things_with_screens(talk):
    furniture, tech = add_category(name="Furniture"), Category.objects.get(name="Electronics")
    for thing in ("desk", "kayak"):
        assert chips(talk(f"search {thing} | wish under 48 inches")) == [thing]
    assert chips(talk("search tv | wish under 48 inches"))[1] == "screen size: under 48 in"
    make_listing("Oak desk", category=furniture)
    make_listing("Pine desk", category=furniture)
    make_listing("Gaming desk", category=tech, attributes={"screen-size": "27 in"})
    said = talk("search desk | wish under 48 inches")
    assert (len(said.cards), chips(said)) == (3, ["desk"])
    assert "I can't filter by “under 48 inches”" in said.text


def test_questions_are_answered_from_the_fields(talk):
    said = talk("check green car", "how many miles are on the green car?")
    assert (said.action["answered"], said.text[-22:]) == (True, "Mileage: 98,000 miles.")
    assert not talk("check it", "what is the gas mileage?").action["answered"]
    assert "Make: Honda." in talk("check honda", "what make is it?").text
    talk("search car")
    assert talk("check them | most mileage", "which has the most mileage?").named == ["worn"]
    talk("search car")
    assert talk("check them | most newest", "which is the newest?").named == ["filled"]
