import random

from chat.evaluation.cases import OWN_CASES, read_cases
from chat.language.words import words
from chat.local.commands import VERBS
from chat.local.prompt import CONTEXTS
from training.lessons import drawn
from training.people import read_people
from training.placeholders import draw
from training.rows import Row, can_be_written, faults, read_rows
from training.scenes import staged

ROWS = read_rows()


def test_every_label_is_one_that_the_constraint_lets_a_model_write():
    assert list(faults()) == []


def test_every_verb_and_role_is_taught():
    values = draw(random.Random(0))
    commands = [command for row in ROWS if not row.held_out for command in row.filled(values)[1]]
    assert {command.verb for command in commands} == set(VERBS)
    roles = {role for verb in VERBS.values() for role in verb.roles}
    assert {role for command in commands for role, _ in command.roles} == roles


def test_no_evaluation_case_is_trained_on():
    taught = {tuple(words(row.message)) for row in ROWS}
    cases = (case for path in OWN_CASES.parent.glob("*.jsonl") for case in read_cases(path))
    assert not taught & {tuple(words(case["say"])) for case in cases}


def test_rows_are_staged_in_every_context_and_stay_writable():
    chance = random.Random(0)
    scenes = [staged(row, chance) for row in ROWS[::40]]
    for opening in ("VISITOR:", "MATCHING LISTINGS:", *CONTEXTS.values()):
        assert any(scene.user_message.startswith(opening) for scene in scenes)
    assert all(can_be_written(scene.message, scene.commands) for scene in scenes)


def test_beside_a_search_with_one_card_a_bare_sum_is_only_taught_as_an_offer():
    chance = random.Random(0)
    rows = [
        Row(("listing",), None, "{mid}", "offer it | at {mid}"),
        Row(("search",), None, "{mid}", "refine | max {mid}"),
        Row(("search",), None, "in {town}", "refine | in {town}"),
    ]
    scenes = [staged(row, chance, as_written=True) for row in rows * 40]
    beside_one = (s.commands[0] for s in scenes if "\nON:" in s.user_message)
    assert {(c.verb, c.roles[0][0]) for c in beside_one} == {("offer", "at"), ("refine", "in")}


def test_talk_that_is_put_around_a_question_stays_out_of_its_span():
    chance, row = random.Random(0), Row(("listing",), None, "Is it oak?", "check it")
    scenes = [staged(row, chance) for _ in range(40)]
    spans = [dict(scene.commands[0].roles).get("asks", scene.message) for scene in scenes]
    assert {tuple(words(span)) for span in spans} == {("is", "it", "oak")}
    assert any(len(words(scene.message)) > 3 for scene in scenes)


def test_peoples_messages_are_labelled_by_their_file(tmp_path):
    (tmp_path / "shopping_requests.txt").write_text("i need a rug\n")
    (tmp_path / "product_questions.txt").write_text("is it wool?\ndoes it ship?\n")
    intents = "flip a coin\tflip_coin\nhello\tgreeting\norder soap\torder\n"
    (tmp_path / "assistant_requests.tsv").write_text(intents)
    assert [(row.label, row.whole) for row in read_people(tmp_path)] == [
        ("search", False),
        ("check it", True),
        ("check it", False),
        ("none", True),
        ("answer help", True),
    ]


def test_stressed_rows_get_their_share_and_equal_turns():
    missed = [Row(("",), None, "hello", "none"), Row(("",), None, "bye", "none")]
    order = drawn(ROWS[:500], [(missed, 0.25)], 200, seed=1)
    assert (len(order), [order.count(row) for row in missed]) == (200, [25, 25])
    assert order[:50] != missed * 25
