import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.answering.passages import answering_passages
from chat.answering.sentences import LONGEST, sentences
from market.listings.models import Listing

VAN = Listing(
    title="2014 Ford Transit van, white",
    description="Hi, selling my work van. 112k miles. Rebuilt title after a rear bump.\n"
    "- new tires\n- tow hitch\nNot included:\n- roof rack\nMoving abroad, so it has to go.",
)
LAMP = Listing(title="Brass table lamp", description="A lovely lamp. 22 inches tall.")
MOPED = Listing(
    title="Vespa moped",
    description="Very good condition. Engine runs well at 9,000 miles. Will consider all offers.",
)
BIKE = Listing(title="2013 Titus mountain bike", description="The fork is from 2016.")
CHEST = Listing(title="Mid Century Dresser -4 Drawer", description="Solid wood, from a clean home.")
TV = Listing(title="TCL 40 inch Smart TV", description="HDMI Ports: 2. Wall mount included.")
TABLET = Listing(title="iPad Air 64GB", description="Charger included.")


@pytest.mark.parametrize(
    ("question", "listing", "answer"),
    [
        ("what's the mileage?", VAN, "112k miles."),
        ("is the title clean", VAN, "Rebuilt title after a rear bump."),
        ("Hello there, great van! Does it have a roof rack?", VAN, "Not included: roof rack"),
        ("what year is it", BIKE, BIKE.title),
        ("how many drawers does it have", CHEST, CHEST.title),
        ("how many owners has it had", CHEST, None),
        ("what year is the fork", BIKE, "The fork is from 2016."),
        ("what colour is it?", VAN, VAN.title),
        ("does the van have air conditioning?", VAN, None),
        ("what gas mileage does it get?", VAN, None),
        ("how is the engine?", MOPED, "Engine runs well at 9,000 miles."),
        ("why are you selling?", MOPED, None),
        ("why are you getting rid of it?", MOPED, None),
        ("what is its height?", LAMP, "22 inches tall."),
        ("does the lamp come with a bulb?", Listing(title=LAMP.title), None),
        ("how wide is the lamp?", LAMP, None),
        ("is the lamp dimmable?", LAMP, None),
        ("how much storage?", TABLET, TABLET.title),
        ("does it come with a pencil?", TABLET, None),
        ("is it a smart tv", TV, TV.title),
        ("where is the smart tv made?", TV, None),
        ("", TABLET, None),
        ("?!\ud800", TABLET, None),
    ],
)
def test_it_quotes_the_sentence_that_answers_or_nothing(meaning, question, listing, answer):
    assert answering_passages(question, listing) == ([answer] if answer else [])


def test_a_second_sentence_is_quoted_only_when_it_answers_about_as_well(meaning):
    marks = ["The top has a few scratches.", "One leg has scratches too."]
    listing = Listing(title="Oak table", description=f"{marks[0]} Seats six. {marks[1]} Cash only.")
    assert answering_passages("any scratches?", listing) == marks
    assert answering_passages("how many does it seat?", listing) == ["Seats six."]


def test_an_answer_is_found_at_the_end_of_a_long_advert(meaning):
    parts = "\n".join(f"Spare part number {n}" for n in range(150))
    listing = Listing(title="Road bike", description=f"{parts}\nThe pedals are missing.")
    assert answering_passages("does it have pedals?", listing) == ["The pedals are missing."]


def test_without_the_models_a_sentence_must_hold_every_word_asked():
    assert answering_passages("does the van come with a tow hitch?", VAN) == ["tow hitch"]
    assert answering_passages("does it have a tow rope?", VAN) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Runs well. No rust!Clean title . Call",
            ["Runs well.", "No rust!", "Clean title .", "Call"],
        ),
        ("- lock\n* bell\n1) pump\n-----", ["lock", "bell", "pump"]),
        ("Approx. 2.5 kg, incl. the bag.", ["Approx. 2.5 kg, incl. the bag."]),
        ("always garaged..needs paint", ["always garaged..", "needs paint"]),
        ("Scratches? None.", ["Scratches? None."]),
        ("It does not\ncome with a key", ["It does not come with a key"]),
        ("Charger\nnot included", ["Charger not included"]),
        ("Charger... not included", ["Charger... not included"]),
        ("Missing:\n- a knob\n- a foot\nCash", ["Missing: a knob", "Missing: a foot", "Cash"]),
        ("Not included:\nlens\nstrap\n\nCash", ["Not included: lens; strap", "Cash"]),
        ("Condition:\nGood\nCash", ["Condition: Good", "Cash"]),
        ("Rated to\n-10 C", ["Rated to", "-10 C"]),
        ('Call\n510\n0176\n48"', ["Call", '48"']),
        ("A desk.\nKeywords: oak, teak, drawers", ["A desk."]),
    ],
)
def test_adverts_are_split_as_their_sellers_meant(text, expected):
    assert sentences(text) == expected


def test_a_long_heading_is_not_repeated_for_each_item():
    heading = "none of these " * 10 + "work:"
    assert sentences(f"{heading}\n- lights\n- horn") == [f"{heading} lights; horn"]


def test_a_run_on_is_cut_unless_it_denies_something():
    faults = ", ".join(f"fault {n}" for n in range(60))
    assert sentences(f"It has no {faults}") == [f"It has no {faults}"]
    pieces = sentences(f"It has {faults}")
    assert " ".join(pieces) == f"It has {faults}"
    assert max(map(len, pieces)) <= LONGEST


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["not ", "Oak ", "ok", ". ", "..", ":", "\n", "- ", "*", " | "])))
def test_splitting_loses_no_word(parts):
    text = "".join(parts)
    found = " ".join(sentences(text))
    assert all((word in found) == (word in text) for word in ("not", "Oak", "ok"))
