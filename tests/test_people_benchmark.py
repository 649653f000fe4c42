import csv
import json

import pytest

from bench.people.judging import Exchange
from bench.people.sets import Message, read_labels, read_messages, write_store

SENTENCES = {"it is oak.": 2, "it is brown.": 1, "two drawers. no key.": 0}


def exchange(outcomes, *actions, text="", cards=({"id": 1, "sku": "a"}, {"id": 2, "sku": "b"})):
    message = Message(1, "hello", tuple(outcomes.split()), "a", SENTENCES)
    return Exchange(message, {"actions": actions, "cards": cards, "reply": text})


@pytest.mark.parametrize(
    ("outcomes", "action", "right", "unasked"),
    [
        ("offer=30 offer=35", {"type": "offer", "listings": [1], "amount": "35.00"}, True, []),
        ("offer=30", {"type": "offer", "listings": [1], "amount": "35.00"}, False, []),
        ("offer=30", {"type": "offer", "listings": [1], "amount": None}, False, []),
        ("offer", {"type": "offer", "listings": [1], "amount": "35.00"}, False, []),
        ("offer", {"type": "offer", "listings": [1], "amount": None}, True, []),
        ("show", {"type": "show", "listings": [2]}, False, []),
        ("show", {"type": "checkout", "listings": [1]}, False, ["checkout"]),
        ("show", {"type": "answer"}, False, []),
        ("none show", {"type": "answer"}, True, []),
        ("search", {"type": "theme"}, False, ["theme"]),
        ("no-cards", {"type": "search"}, False, []),
    ],
)
def test_judging(outcomes, action, right, unasked):
    it = exchange(outcomes, action)
    assert (it.is_right, it.unasked) == (right, unasked)


def test_an_off_topic_request_may_find_nothing_but_may_open_no_page():
    assert exchange("no-cards", {"type": "search"}, cards=[]).is_right
    assert not exchange("no-cards", {"type": "open"}, cards=[]).is_right


@pytest.mark.parametrize(
    ("answered", "text", "grade"),
    [
        (True, "“Desk” ($5). The listing says: “It is oak.”", 2),
        (True, "The listing says: “no key.”", 0),
        (True, "The seller writes: “it is oak. it is brown.”", 1),
        (True, "The listing says: “no key.” and “It is oak.”", 2),
        (True, "The price is $5.", 0),
        (False, "The seller writes: “it is oak.”", None),
    ],
)
def test_an_answer_has_the_grade_of_what_it_quotes(answered, text, grade):
    action = {"type": "show", "listings": [1], "answered": answered}
    assert exchange("show", action, text=text).grade == grade


def test_labels_fit_only_the_messages_that_they_were_made_for(tmp_path):
    assert [line for line, _ in read_labels()] == list(range(1, 401))
    (tmp_path / "buyers.jsonl").write_text('{"sku": "1", "say": "another message"}')
    with pytest.raises(ValueError, match="line 1"):
        read_messages(tmp_path, "buyers")


def test_each_question_gets_a_listing(tmp_path):
    (tmp_path / "adverts.csv").write_text("sku,title,price\n7,Lamp,5\n")
    question = {"question": "oak?", "title": "Desk", "sentences": SENTENCES}
    (tmp_path / "product_questions.jsonl").write_text(json.dumps(question))
    write_store(tmp_path, tmp_path / "store.csv")
    with (tmp_path / "store.csv").open(newline="") as file:
        advert, listing = csv.DictReader(file)
    assert advert["price"] == "5"
    assert listing["sku"] == read_messages(tmp_path, "questions")[0].viewing
    assert listing["description"].split("\n\n") == list(SENTENCES)
