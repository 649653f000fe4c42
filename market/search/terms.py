"""What a listing is indexed under: its words, and terms that start with a sign for other facts."""

import re
from itertools import pairwise

from market.search.grammar import STOP_WORDS
from market.search.titles import Title
from market.search.words import UNITS, fold, is_number, is_word, joined, tokens_of

DESCRIPTION, TITLE, LEAD = 1, 2, 3
"""The zones of a listing, each more telling than the last. 0 is nowhere."""

KIND = "<"
"""Before a kind of goods: in the lead if the listing belongs to it, else only named."""
WHOLE_TITLE, SKU = "=", "@"
UNITLESS = "#"
"""Before a title's number that has no unit, and after a title's word that has some number."""
UNSUITED = "!"
"""Before an age that a listing's "ages 4 to 6" leave out."""

_AGES = re.compile(r"(?i)\bages?:? ([0-9]{1,2})\b(?: ?(?:to|-|–) ?([0-9]{1,2}))?")
_ABOUT_OTHERS = re.compile(
    r"\b(?:(?:than|unlike|instead of|as good as|(?:similar|compar\w+|upgrad\w+|switch\w+) to"
    r"|trade for|also selling:?)(?! new\b| \W?\d)(?: [\w-]+){1,3}(?:(?:,| or| and) [\w-]+)*"
    r"|(?:key ?words|search terms|tags) ?:(?s:.*))"
)


def terms_of(title: Title, description: str, sku: str) -> dict[str, int]:
    """Each term of a listing, with the best zone that has it."""
    said, tokens = tokens_of(_ABOUT_OTHERS.sub(";", description.lower())), title.tokens
    numbers = [joined(a, b) for a, b in pairwise(said) if a[0].isdigit() or b[0].isdigit()]
    terms = dict.fromkeys((set(said) - STOP_WORDS).union(numbers), DESCRIPTION)
    if "age" in terms and (ages := _AGES.search(description)):
        for age in (*range(int(ages[1])), *range(int(ages[2] or 99) + 1, 18)):
            terms[f"{UNSUITED}{age}"] = DESCRIPTION
    for at, (token, following) in reversed(list(enumerate(pairwise((*tokens, ";"))))):
        zone = terms[token] = LEAD if at < title.lead else TITLE
        if is_number(following):
            terms[joined(token, following)] = terms[token + UNITLESS] = zone
        elif token not in STOP_WORDS:
            terms[token + following] = zone
        if token.isdigit() and following not in UNITS:
            terms[UNITLESS + token] = zone
    terms |= {KIND + kind: LEAD if kind in title.belongs_to else TITLE for kind in title.mentions}
    terms[WHOLE_TITLE + " ".join(filter(is_word, tokens))] = terms[SKU + fold(sku).strip()] = LEAD
    return terms
