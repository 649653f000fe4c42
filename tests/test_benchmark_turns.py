import json

from bench.checkouts import LONG_WORDS, long_messages
from bench.load import FLOOD, distinct_messages
from bench.turns import take_turns, timings, unrepeated
from chat.evaluation.playing import Result

USAGE = {"prompt_tokens": 700, "cached_tokens": 690, "completion_tokens": 3, "model_seconds": 0.05}


def test_no_timed_message_was_sent_before():
    follow_up = {"before": ["any bikes?", "dark mode"], "say": "the second"}
    bikes = {"say": "any bikes?"}
    repeats = [
        {"say": "Any bikes?"},
        {"before": ["hello"], "say": "dark mode"},
        {"before": ["undo"], "say": "undo"},
    ]
    assert unrepeated([follow_up, bikes, *repeats]) == [bikes, follow_up]


def test_contenders_alternate_in_going_first_and_are_compared_with_the_first():
    order = []

    def player(name, seconds):
        def play(case):
            order.append(name)
            return Result(case, {"usage": USAGE}, case.get(name, ""), seconds)

        return play

    rows = take_turns({"a": player("a", 0.1), "b": player("b", 0.25)}, [{}, {"b": "wrong"}])
    assert order == ["a", "b", "b", "a"]
    assert timings(rows).splitlines()[2:] == [
        "| a | 2/2 | 0.100 s | 0.100 s | 1.00 | 0.050 s | 10 | 690 | 3 |",
        "| b | 1/2 | 0.250 s | 0.250 s | 2.50 | 0.050 s | 10 | 690 | 3 |",
    ]
    assert "Right" not in timings(rows, judged=False)


def test_only_long_messages_of_buyers_are_played_on_their_adverts_pages(tmp_path):
    path = tmp_path / "buyers.jsonl"
    rows = ({"sku": f"s{n}", "say": "word " * n} for n in (LONG_WORDS - 1, LONG_WORDS))
    path.write_text("\n".join(map(json.dumps, rows)))
    assert [case["viewing"] for case in long_messages(path)] == [f"s{LONG_WORDS}"]


def test_a_run_under_load_has_thousands_of_different_messages():
    messages = distinct_messages()
    assert len({message.casefold() for message in messages}) == len(messages) > 25 * FLOOD
