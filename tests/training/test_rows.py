import random

from chat.evaluation.cases import OWN_CASES, read_cases
from chat.language.words import words
from chat.local.commands import VERBS, render
from chat.local.constraint import Constraint
from training.rows import read_rows
from training.scenes import random_catalog, staged, varied

ROWS = read_rows()


def test_every_label_is_one_that_the_constraint_lets_a_model_write():
    chance = random.Random(0)
    for row in (varied(row, chance) for row in ROWS):
        constraint = Constraint(row.message)
        states = constraint.advance(constraint.start, render(list(row.commands)).encode())
        assert constraint.complete(states), row


def test_every_verb_is_taught_and_validated():
    for held_out in (False, True):
        verbs = {c.verb for row in ROWS if row.held_out == held_out for c in row.commands}
        assert verbs == set(VERBS)


def test_no_evaluation_case_is_trained_on():
    taught = {tuple(words(row.message)) for row in ROWS}
    assert not taught & {tuple(words(case["say"])) for case in read_cases(OWN_CASES)}


def test_rows_are_staged_with_and_without_a_hint_and_a_look():
    chance = random.Random(0)
    catalog = random_catalog(20, chance)
    openings = {staged(row, catalog, chance).split(":")[0] for row in ROWS[::50]}
    assert openings == {"VISITOR", "MATCHING LISTINGS", "LOOK"}
