import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.local.commands import Command, parse
from chat.local.miscopies import with_typed_names
from chat.local.tier import read_actions, to_choice
from tests.chat.local.asking import ask, prime
from tests.market.samples import make_listing

TITLES = [
    "Cannondale road bike",
    "Marin bike",
    "Second hand bike",
    "Nord piano",
    "Sonos speaker",
    "Sennheiser headphones",
    "Iittala glasses",
    "Poäng armchair",
    "Zilpozor rug",
    "Old labtop",
    "Berghaus fleece",
    "Mountainbike",
]


@pytest.fixture(autouse=True)
def stock(db):
    for title in TITLES:
        make_listing(title)


def query(written, message):
    return read_actions(written, message)[0].query


@pytest.mark.parametrize(
    ("message", "written", "wanted"),
    [
        ("do you have a Cannondale bike?", "search canndale bike", "cannondale bike"),
        ("only cannondales", "refine canndales", "cannondales"),
        ("sonos speaker", "search songs speaker", "sonos speaker"),
        ("any Marin bikes?", "search marine bikes", "marin bikes"),
        ("POÄNG armchair", "search poanng armchair", "poäng armchair"),
        ("a Sylvanian house under 100", "search syvanian house", "sylvanian house"),
        ("tell me when a weber grill is listed", "watch werber grill", "weber grill"),
        ("dewalt DCD796 drill", "search dewalt dcd79 drill", "dewalt dcd796 drill"),
        ("zillirik rug", "search zilpozor rug", "zillirik rug"),
        (
            "Voigtlander or Vivitar lens",
            "search vogtlander vivtar lens",
            "voigtlander vivitar lens",
        ),
    ],
)
def test_a_miscopied_name_is_spelt_as_it_was_typed(message, written, wanted):
    assert query(written, message) == wanted


@pytest.mark.parametrize(
    ("message", "written", "wanted"),
    [
        ("Nord piano", "search piano", "nord piano"),
        ("is anyone selling a Marin bike?", "search bike", "marin bike"),
        ("no rush, a red cannondale road bike", "search red road bike", "red cannondale road bike"),
        ("tell me when a Brompton bike is listed", "watch bike", "brompton bike"),
    ],
)
def test_a_dropped_name_comes_back(message, written, wanted):
    assert query(written, message) == wanted


@pytest.mark.parametrize(
    ("message", "written"),
    [
        ("any skatebords", "search skateboards"),
        ("alert me to mountian bikes", "watch mountain bikes"),
        ("a labtop", "search laptop"),
        ("senheiser headphones", "search sennheiser headphones"),
        ("helmet for moto", "search motorcycle helmet"),
        ("a bicycle", "search bike"),
        ("somewhere to sit", "search sofa"),
        ("an air fryer", "search airfryer"),
        ("a mountainbike", "search mountain bike"),
        ("Poäng armchair", "search poang armchair"),
        ("a second hand bike", "search bike"),
        ("A Second Hand Bike", "search bike"),
        ("gimme bikes", "search bikes"),
        ("anything but a Nord piano", "search piano"),
        ("a non-Nord piano", "search piano"),
        ("I don’t want a Marin bike, just any other", "search bike"),
        ("a helmet for my Marin bike", "search bike helmet"),
        ("show me bikes and buy the Marin bike", "search bikes\nbuy L2"),
    ],
)
def test_what_the_model_mended_or_rightly_left_out_stands(message, written):
    assert with_typed_names(parse(written), message) == parse(written)


def test_each_of_two_searches_gets_its_own_name_and_budget():
    message = "a Cannondale under 300 and Iittala under 20"
    actions = read_actions("search canndale\nsearch ittala", message)
    assert [(a.query, a.max_price) for a in actions] == [("cannondale", 300), ("iittala", 20)]


WORDS = st.sampled_from(["Nord", "nrod", "piano", "not", "İ", "ß", "古着", "5", "-", ",", "ǅ"])
TEXT = st.lists(WORDS | st.text(max_size=4), max_size=6).map(" ".join)


@given(verb=st.sampled_from(["search", "watch"]), written=TEXT, message=TEXT)
def test_only_typed_words_are_ever_added(verb, written, message):
    ((kept_verb, (mended,)),) = with_typed_names([Command(verb, (written,))], message)
    assert kept_verb == verb
    assert set(mended) <= {" ", *written, *message.lower(), "ς", "σ"}
    assert with_typed_names([Command(verb, (message,))], message) == [(verb, (message,))]


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("do you have a Cannondale bike?", "cannondale"),
        ("Nord piano", "nord"),
        ("show me Berghaus fleece under 100", "berghaus"),
        ("any Lanrifup telescopes for less than two hundred?", "lanrifup"),
    ],
)
def test_the_real_model_searches_for_the_name_that_was_typed(engine, message, name):
    prime(engine)
    (action,) = to_choice(ask(engine, message), message).actions
    assert name in action.query.split()
