"""The listings whose titles a chat message mentions."""

import math
from collections import defaultdict

from market.models import Listing
from market.queries import for_sale
from market.search import fulltext
from market.search.goods import goods
from market.search.grammar import FILLERS, JOINS, LINKS
from market.search.spelling import mend
from market.search.titles import read_title
from market.search.words import singular, words_of

MAX_WORDS = 40
SHORTLIST = 40
NUMBER_WEIGHT = 0.3
IGNORED = FILLERS | LINKS | JOINS


def word_matches(text: str, limit: int) -> list[Listing]:
    """For sale, best first: rare words count most, and a thing beats its accessories."""
    words = [singular(word) for word in mend(words_of(text[:2000])[:MAX_WORDS])]
    scores: dict[int, float] = defaultdict(float)
    telling = [word for word in dict.fromkeys(words) if word not in IGNORED and len(word) > 1]
    # A number is usually a price, so it only tells apart listings that a word has found.
    for word in sorted(telling, key=str.isdigit):
        ids = fulltext.containing([(word,)], titles_only=True)
        weight = 1 + 1 / math.log2(len(ids) + 2)
        if word.isdigit():
            ids, weight = ids & scores.keys(), NUMBER_WEIGHT
        for pk in ids:
            scores[pk] += weight
    if not scores or limit < 1:
        return []
    shortlist = sorted(scores, key=lambda pk: (-scores[pk], -pk))[: max(limit, SHORTLIST)]
    named = {kind for mention in goods().mentions(words) for kind in mention.kinds}

    def order(listing: Listing) -> tuple[float, int, int]:
        title = read_title(listing.title)
        return -scores[listing.pk] - bool(title.kinds & named), len(title.words), listing.pk

    return sorted(for_sale().filter(pk__in=fulltext.id_list(shortlist)), key=order)[:limit]
