"""Finding the sentences of a listing that answer a shopper's question."""

import math
import re

from chat.acting import reranker
from chat.acting.figures import figures_in
from chat.acting.quantities import kinds_named, names_for
from chat.acting.sentences import sentences
from chat.language.words import keywords, stem, words
from market.listings.models import Listing
from market.search import similarities

# Chosen with bench.questions, to keep wrong answers under a tenth of the questions.
GAIN_WEIGHT = 0.05
ENOUGH = 0.24
LENGTH_WEIGHT = 0.1
SHORT_QUESTION = 7
RUNNER_UP_SHARE = 0.75
# These bound the time that a long advert or message takes.
MOST_EMBEDDED = 20
MOST_RERANKED = 3
TITLE_WORDS = 8
QUESTION_WORDS = 40

_ASKING = set(keywords("actual include kind know many real sort type"))
_VAGUE = {"", "size", "year"}
_TRAITS = {
    "color colour": "beige black blue brown gold gray green grey pink purple red silver white",
    "wood wooden": "bamboo beech birch mahogany maple oak pine teak walnut",
    "made material": "aluminium aluminum fabric glass leather metal plastic steel velvet wood",
}


def answering_passages(question: str, listing: Listing) -> list[str]:
    """The one or two sentences that answer the question, in the seller's order, or the title."""
    question = _without_chatter(question)
    passages = {_described(sentence): sentence for sentence in sentences(listing.description)}
    asked = set(keywords(re.sub(r"(?i)\bcomes? with\b", "", question))) - _ASKING
    beyond_title = asked - set(keywords(listing.title)) or asked
    sharing = {
        each: len(beyond_title & set(keywords(each)))
        for each, sentence in passages.items()
        if not _measures_something_else(sentence, beyond_title)
    }
    likeliest = sorted(sharing, key=sharing.__getitem__, reverse=True)[:MOST_EMBEDDED]
    scores = _scores(question, listing.title, likeliest)
    if scores is None:
        scores = {each: math.inf for each in likeliest if 0 < sharing[each] == len(beyond_title)}
    enough = [each for each in scores if scores[each] >= _needed(question, sharing[each])]
    best = sorted(enough, key=scores.__getitem__, reverse=True)[:2]
    quoted = {each for each in best if scores[each] >= RUNNER_UP_SHARE * scores[best[0]]}
    found = [sentence for each, sentence in passages.items() if each in quoted]
    return found or ([listing.title] if _title_answers(asked, listing.title) else [])


def _needed(question: str, shared_words: int) -> float:
    """A longer question sets more conditions, so a sentence on its topic is less likely to do.

    A short one gains only with a word in common, as any advert is like "why are you selling?".
    """
    length = max(len(question.split()), 1 if shared_words else SHORT_QUESTION)
    return ENOUGH + LENGTH_WEIGHT * math.log(length)


def _without_chatter(message: str) -> str:
    questions = [part for part in re.split(r"(?<=[.!?])\s+", message) if "?" in part]
    return " ".join((" ".join(questions) or message).split()[-QUESTION_WORDS:])


def _described(passage: str) -> str:
    """Led by what its figures measure, since the models do not know that 128GB is storage."""
    measured = dict.fromkeys(filter(None, (each.measures for each in figures_in(passage))))
    return f"{', '.join(measured)}: {passage}" if measured else passage


def _measures_something_else(sentence: str, asked: set[str]) -> bool:
    """To the models, "48 inches wide" answers "how deep?", and "65k miles" "what gas mileage?"."""
    wanted, other_words = kinds_named(asked)
    if other_words or _VAGUE.issuperset(wanted) or asked <= set(keywords(sentence)):
        return False
    given = {figure.measures for figure in figures_in(sentence)}
    return bool(given) and given.isdisjoint(_VAGUE.union(wanted))


def _scores(question: str, title: str, passages: list[str]) -> dict[str, float] | None:
    """None without the models.

    Both would favour any sentence that names the thing. So the embedder gets the question less the
    title's words, and the reranker's part is how much a sentence adds to the title's own score.
    """
    named = set(keywords(title))
    rest = " ".join(word for word in question.split() if named.isdisjoint(keywords(word)))
    closeness = similarities(rest if keywords(rest) else question, passages)
    if closeness is None:
        return None
    closest = sorted(zip(closeness, passages, strict=True), reverse=True)[:MOST_RERANKED]
    name = " ".join(title.split()[:TITLE_WORDS])
    logits = reranker.score(question, [name, *(f"{name}. {passage}" for _, passage in closest)])
    if logits is None:
        return None
    return {
        passage: cosine + GAIN_WEIGHT * (logit - logits[0])
        for (cosine, passage), logit in zip(closest, logits[1:], strict=True)
    }


def _title_answers(asked: set[str], title: str) -> bool:
    """Only if it holds every word asked, since most questions name the thing anyway.

    Likeness of meaning would not do: a bulb is as close to a lamp as pink is to colour.
    """
    held = set(keywords(title))
    held |= {stem(word.removeprefix("un")) for word in words(title)}
    for figure in figures_in(title):
        held |= names_for(figure.measures)
    for trait, values in _TRAITS.items():
        if not held.isdisjoint(keywords(values)):
            held.update(keywords(trait))
    return bool(asked) and asked <= held
