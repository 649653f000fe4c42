"""Finding the sentences of a listing that answer a shopper's question."""

from chat.answering import reranker
from chat.answering.figures import figures_in
from chat.answering.quantities import kinds_named
from chat.answering.sentences import sentences
from chat.language.words import keywords, words
from market.listings.models import Listing
from market.search import similarities

# Chosen with bench.questions, to keep wrong answers under a tenth of the questions.
CLOSENESS_WEIGHT = 10
ENOUGH = 2.1
RUNNER_UP_SHARE = 0.75
TITLE_LOGIT = 1.2
# These bound the time that a long advert or message takes.
MOST_EMBEDDED = 20
MOST_RERANKED = 4
QUESTION_WORDS = 40

_ASKING = set(keywords("actual come include kind know many real sort type"))
_DELIVERY = set(keywords("deliver delivery postage ship shipping"))
_VAGUE = {"", "size", "year"}


def answering_passages(question: str, listing: Listing) -> list[str]:
    """The one or two sentences that answer the question, in the seller's order, or the title."""
    if not words(question := " ".join(question.split()[-QUESTION_WORDS:])):
        return []
    named = set(keywords(listing.title))
    # Every sentence that names the thing would seem close to a question that names it too.
    rest = " ".join(word for word in question.split() if named.isdisjoint(keywords(word)))
    rest = rest if keywords(rest) else question
    asked = set(keywords(rest)) - _ASKING
    passages = [it for it in sentences(listing.description) if not _measures_another(it, asked)]
    likeliest = sorted(passages, key=lambda each: len(asked.difference(keywords(each))))
    cosines = _closest(rest, likeliest[:MOST_EMBEDDED])
    if cosines is None or (judged := reranker.score(question, list(cosines))) is None:
        holding = (each for each in (*passages, listing.title) if asked <= set(keywords(each)))
        return list(holding)[:1] if asked else []
    logits = dict(zip(cosines, judged, strict=True))
    scores = {each: logits[each] + CLOSENESS_WEIGHT * cosines[each] for each in cosines}
    needed = max([ENOUGH, *(RUNNER_UP_SHARE * score for score in scores.values())])
    best = sorted(scores, key=scores.__getitem__)[-2:]
    found = [each for each in passages if each in best and scores[each] >= needed]
    # A question in the title's own words seems close to every sentence, so the title competes.
    if found and asked - named:
        return found
    (title,) = reranker.score(question, [_described(listing.title)]) or [0]
    return [listing.title] if title >= max([TITLE_LOGIT, *(logits[it] for it in found)]) else found


def on_delivery(listing: Listing) -> list[str]:
    """What the seller writes of it, which "pickup only" must not hide."""
    return [it for it in sentences(listing.description) if _DELIVERY & set(keywords(it))][:1]


def _measures_another(sentence: str, asked: set[str]) -> bool:
    """To the models, "48 inches wide" answers "how deep?", and "65k miles" "what gas mileage?"."""
    wanted, other_words = kinds_named(asked)
    if other_words or _VAGUE.issuperset(wanted) or asked <= set(keywords(sentence)):
        return False
    given = {figure.measures for figure in figures_in(sentence)}
    return bool(given) and given.isdisjoint(_VAGUE.union(wanted))


def _described(title: str) -> str:
    """Led by what its figures measure, since a title does not say that 128GB is storage."""
    measured = dict.fromkeys(filter(None, (each.measures for each in figures_in(title))))
    return f"{', '.join(measured)}: {title}" if measured else title


def _closest(question: str, passages: list[str]) -> dict[str, float] | None:
    """The few that are worth reranking, with their cosines. None without the model."""
    if (closeness := similarities(question, passages)) is None:
        return None
    closest = sorted(zip(closeness, passages, strict=True), reverse=True)[:MOST_RERANKED]
    return {passage: cosine for cosine, passage in closest}
