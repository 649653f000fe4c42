"""Pairs of a question and a sentence, from the invented listings in data/. See docs/training.md."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).with_name("data")
JOINED_SHARE = 0.15
_OPENINGS = ("hi, ", "hello, ", "hi there, ", "just wondering, ", "anyone know, ", "also, ", "and ")
_THINGS = ("this", "this", "this item", "this product", "this one")


class Line(NamedTuple):
    sentence: str
    answered: list[str]
    unanswered: list[str]
    """On its topic, and answered by no line of the listing that does not say so."""


class Pair(NamedTuple):
    question: str
    sentence: str
    answers: bool


def read_listings(paths: Iterable[Path] = ()) -> list[list[Line]]:
    """Each listing's lines, the title first."""
    texts = (it.read_text(encoding="utf-8") for it in paths or sorted(DATA.glob("listings/*.txt")))
    blocks = (block for text in texts for block in text.strip().split("\n\n"))
    return [[_line(text) for text in block.removeprefix("# ").splitlines()] for block in blocks]


def read_people(folder: Path) -> list[list[Line]]:
    """Sentences with shoppers' own questions, which data/people.txt names by their line."""
    asked = ["", *(folder / "product_questions.txt").read_text(encoding="utf-8").splitlines()]
    lines = map(_line, (DATA / "people.txt").read_text(encoding="utf-8").splitlines())
    return [
        [Line(sentence, *([asked[int(number)] for number in column] for column in columns))]
        for sentence, *columns in lines
    ]


def _line(text: str) -> Line:
    sentence, *columns = text.split("|")
    if len(columns) not in (1, 2):
        raise ValueError(f"Expected “sentence | answered | unanswered”, not: {text}")
    answered, unanswered, *_ = (
        [question.strip() for question in column.split(";") if question.strip()]
        for column in (*columns, "")
    )
    return Line(sentence.strip(), answered, unanswered)


def read_questions(folder: Path = DATA / "questions") -> list[list[Line]]:
    """Each question as a small listing, of its answer and of sentences that are none."""
    listings = []
    for path in sorted(folder.glob("*.txt")):
        for text in path.read_text(encoding="utf-8").splitlines():
            question, answer, *others = map(str.strip, text.split("|"))
            lines = [Line(answer, [question], []), *(Line(it, [], [question]) for it in others)]
            listings.append([line for line in lines if line.sentence])
    return listings


def draw_pairs(listings: list[list[Line]], chance: random.Random) -> list[Pair]:
    """One pass over the data, shuffled. Each call varies the wording and the negatives anew."""
    fillers = [line.sentence for listing in listings for line in listing[1:]]
    pairs = [
        _varied(pair, chance.choice(others or fillers), chance)
        for listing in listings
        for pair, others in _pairs(listing, chance)
    ]
    return chance.sample(pairs, len(pairs))


def _pairs(listing: list[Line], chance: random.Random) -> Iterator[tuple[Pair, list[str]]]:
    """Each question with its own line and often another, and all the lines that do not answer."""
    for line in listing:
        for question in (*line.answered, *line.unanswered):
            answers = question in line.answered
            others = [it.sentence for it in listing if it != line and question not in it.answered]
            yield Pair(question, line.sentence, answers), others
            if others and chance.random() < (0.6 if answers else 0.3):
                likeness = [1 + 4 * len(_stems(question) & _stems(other)) for other in others]
                yield Pair(question, chance.choices(others, likeness)[0], False), others


def _stems(text: str) -> set[str]:
    return set(re.findall(r"\b(\w{4})", text.lower()))


def _varied(pair: Pair, filler: str, chance: random.Random) -> Pair:
    """So that neither punctuation nor length tells the label."""
    question, sentence, answers = pair
    if chance.random() < 0.4:
        question = re.sub(r"\bit\b(?!')", chance.choice(_THINGS), question, count=1)
    if chance.random() < 0.08:
        question = chance.choice(_OPENINGS) + question
    question = question.rstrip("?") + chance.choice(("?", "?", "?", ""))
    if chance.random() < JOINED_SHARE:
        parts = chance.sample([sentence, filler], 2)
        sentence = chance.choice((", ", "; ", " ", " and ")).join(it.rstrip(".") for it in parts)
    return Pair(question, sentence.rstrip(".") + chance.choice((".", "")), answers)
