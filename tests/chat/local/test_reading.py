import pytest

from chat.actions import Search, Sell, Show, Theme
from chat.local.commands import parse
from chat.local.reading import exact_phrase, to_actions


@pytest.mark.parametrize(
    ("span", "message", "phrase"),
    [
        ("Odds", 'call it "Odds, Ends!" please', "Odds, Ends!"),
        ("Shop", 'logo "Shop" and headline "My Shop"', "Shop"),
        ("Odds", "call it Odds, please", "Odds"),
        ("“Odds”", "call it “Odds”", "Odds"),
        ("Ann's", "call it 'Ann's shop'", "Ann's shop"),
        ("Ann's and Bo's", "let's call it Ann's and Bo's", "Ann's and Bo's"),
        ('The "Best" Shop', 'call it The "Best" Shop', 'The "Best" Shop'),
    ],
)
def test_quotation_marks_settle_a_phrase(span, message, phrase):
    assert exact_phrase(span, message) == phrase


def read(commands, message):
    return to_actions(parse(commands), message, "USD")


def test_a_repeated_command_counts_once():
    assert len(read("undo\nundo", "undo")) == 1


def test_changes_to_the_look_make_one_theme():
    actions = read("dark\naccent orange\ngradient red | sky blue", "")
    assert actions == (Theme(mode="dark", accent="orange", gradient=("red", "sky blue")),)


@pytest.mark.parametrize(
    ("command", "action"),
    [
        (
            "search rug | in Leeds | in York | around 100 | not wool | not red | sort cheapest",
            Search(
                query="rug",
                near=("Leeds", "York"),
                radius_km=0,
                max_price=115,
                excluded=("wool", "red"),
                sort="price_asc",
            ),
        ),
        ("refine | within 10 miles | ships", Search(refine=True, radius_km=16.1, ships=True)),
        ("search | within 20 minutes | max free", Search(wishes=("20 minutes",), max_price=0)),
        (
            "sell PS5 | price 2k | condition like new | shipping 5 | note boxed",
            Sell(
                title="PS5",
                price=2000,
                condition="like_new",
                ships=True,
                shipping_price=5,
                notes=("boxed",),
            ),
        ),
        ("edit | shipping no", Sell(edit=True, ships=False)),
    ],
)
def test_roles_fill_their_fields(command, action):
    assert read(command, command) == (action,)


@pytest.mark.parametrize(
    ("message", "low", "high", "budget"),
    [
        ("between 3 and 9 thousand", "3", "9 thousand", (3000, 9000)),
        ("two or three hundred", "two", "three hundred", (200, 300)),
        ("1.5-2k", "1.5", "2k", (1500, 2000)),
        ("800 to 2k", "800", "2k", (800, 2000)),
    ],
)
def test_the_scale_at_the_end_of_a_range_holds_for_its_start(message, low, high, budget):
    (search,) = read(f"search | min {low} | max {high}", message)
    assert (search.min_price, search.max_price) == budget


def test_a_question_is_carried_without_the_talk_around_it():
    asked = Show(refs=("it",), question="where, and how much?", facts=("place", "price"))
    command = "check it | place | price | asks where, and how much?"
    assert read(command, "Hi! where, and how much? I have 80.") == (asked,)
    assert read("check it", "does it dim")[0].question == "does it dim"
