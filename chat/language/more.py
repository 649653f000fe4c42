"""Telling when a message asks only for the next results: "show me more", "any other bikes?"."""

import re

from chat.language.words import keywords, stem, words

_ASKS = re.compile(
    r"(?:(?:ok|okay|and|yes|please|pls) )*(?:(?:can|could) (?:you|i) |let me )?"
    r"(?:(?:show|give|load|see)(?: me)? |(?:are|is) there |(?:do you have|have you got|got) )?"
    r"(?:(?:any |some |a few )?(?:more|others)|(?:any |some |what )?other(?= )|the other(?= ones)|"
    r"the others|(?:the )?next|the rest|(?:anything|something|what) else)"
    r"(?: of (?:them|these|those|the)| like (?:these|those))?"
    r"(?P<what>(?: \w+)*?)(?: (?:results|listings|options|ones|page|few))?"
    r"(?: (?:is|are) there| do you have| have you got)?(?: please| pls)?"
)


def asks_for_more(message: str, query: str) -> bool:
    """It may repeat words of the last search's query, but add none."""
    said = _ASKS.fullmatch(" ".join(words(message)))
    return said is not None and set(map(stem, said["what"].split())) <= set(keywords(query))
