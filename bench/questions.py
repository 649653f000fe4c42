"""How often a listing's answering sentence is found, and how often a wrong one is given."""

import argparse
import json
import statistics
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bench.figures import table
from bench.store import empty_store

NO_ANSWER, ANSWER = 0, 2
"""The grades of a sentence. Between them, 1 is an answer in part: neither found nor wrong."""


@dataclass(frozen=True)
class Question:
    question: str
    title: str
    sentences: dict[str, int]


@dataclass(frozen=True)
class Result:
    best: int
    given: list[int]
    """The grade of each quote."""
    seconds: float


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.questions", description=__doc__)
    parser.add_argument(
        "file",
        type=Path,
        help='Lines of {"question": "...", "title": "...", "sentences": {"...": 0, 1 or 2}}.',
    )
    path = parser.parse_args().file
    try:
        questions = [Question(**json.loads(line)) for line in path.read_bytes().splitlines()]
    except (OSError, ValueError, TypeError) as error:
        parser.error(f"{path} cannot be read: {error}")
    if len(questions) < 2:
        parser.error(f"{path} needs at least two questions.")
    with empty_store():
        _fetch_models()
        results = [_ask(question) for question in questions]
    header = ["Questions", "Found", "Wrong", "Any quote wrong", "Two quotes", "Median CPU time"]
    # The halves show how much of a difference is chance.
    parts = {"Odd lines": results[::2], "Even lines": results[1::2], "All": results}
    print(table(header, ([name, *_rates(part)] for name, part in parts.items())))


def _fetch_models() -> None:
    from chat.answering import reranker
    from market.search import embedder

    if embedder.is_enabled():
        embedder.fetch()
        reranker.fetch()


def _ask(question: Question) -> Result:
    from chat.answering.passages import answering_passages
    from market.listings.models import Listing

    listing = Listing(title=question.title, description="\n\n".join(question.sentences))
    started = time.process_time()
    passages = answering_passages(question.question, listing)
    seconds = time.process_time() - started
    given = [grade_of(passage, question.sentences) for passage in passages]
    return Result(max(question.sentences.values(), default=NO_ANSWER), given, seconds)


def grade_of(quote: str, sentences: Mapping[str, int]) -> int:
    """The worst grade among the sentences that it is from. The title has none, so is wrong."""
    quoted = _letters(quote)
    grades = {_letters(sentence): grade for sentence, grade in sentences.items()}
    sources = (grade for text, grade in grades.items() if quoted in text or text in quoted)
    return grades.get(quoted, min(sources, default=NO_ANSWER))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _rates(results: list[Result]) -> list[str]:
    return [
        share([ANSWER in it.given for it in results if it.best == ANSWER]),
        share([set(it.given) == {NO_ANSWER} for it in results]),
        share([NO_ANSWER in it.given for it in results]),
        share([len(it.given) == 2 for it in results]),
        f"{1000 * statistics.median(it.seconds for it in results):.0f} ms",
    ]


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


if __name__ == "__main__":
    main()
