"""An item's lead: the few words of its text that say what it is, and that its title comes from."""

import re

from chat.language.words import words
from chat.pile.parsing.contact import REMOVED, without_contact
from chat.pile.parsing.lines import CONDITION, Line, without_sold
from chat.pile.parsing.pricing import without_prices
from market.core.text import one_line

MAX_LEAD = 100
EDGES = " \t,;:|=*_#~.!…-–—"
"""What is trimmed from both ends of a lead or a title."""

_GAP = "\0"
_OPENER = re.compile(
    r"^\W*(?:(?:hi|hello|hey)(?: all| everyone| there)?[,!.]+ )?"
    r"(?:(?:(?:up )?for sale|fs|wts|item|title)\b(?: is| are)?[ :-]+|"
    r"(?:(?:i|we)(?:['’]m|['’]re| am| are) )?selling[ :]+)(?:(?:my|our|an?|this) )?",
    re.IGNORECASE,
)
_STORY = re.compile(
    r"(?i:i|we|our|(?:does )?any(?:one|body)|this is|here(?:['’]s| is)|time to|"
    r"looking to|getting rid)\b"
    r"(?:['’]\w+)?(?: [a-z]+){0,6}? (?:my|our|their|his|her|an?|this|these) "
)
"""What comes before the thing in "We no longer need our cot"."""
_FULL_STOP = re.compile(r"(?<!\b\w)(?<!\b(?i:dr|mr|st|no|ft|in|oz))(?<!\b(?i:vol))[.!?]+\s+")
_LEFT_OF_PRICE = re.compile(
    r"(?i)(?:\b(?:asking|for|at|only|just|now|price|is)\b|[\s,:;=@.…|(–—-])+$"
)
_EXCLAMATION = re.compile(
    rf"(?i)(?:(?:must go|must sell|moving|reduced|price drop|look|for sale|asap|"
    rf"today|{CONDITION})\W*)+"
)


def lead_of(text: str, *, bare: bool = False) -> str:
    """All that the model reads: the first sentence with words in it, as far as its price."""
    public = without_contact(text)
    for line in public.replace(REMOVED, ". ").split("\n"):
        unpriced = without_prices(without_sold(line), bare=bare, mark=_GAP)
        for sentence in _FULL_STOP.split(unpriced):
            sentence = _OPENER.sub("", sentence[:400])
            story = None if Line(sentence).is_chatter else _STORY.match(sentence)
            parts = _between_prices(sentence[story.end() if story else 0 :])
            lead = next((one_line(part) for part in parts if words(part)), "")
            is_chatter = _GAP not in sentence and Line(lead).is_chatter
            if lead and not (is_chatter or _EXCLAMATION.fullmatch(lead)):
                return _shortened(lead, MAX_LEAD)
    return _shortened(one_line(public), MAX_LEAD)


def _between_prices(sentence: str) -> list[str]:
    *before, last = sentence.split(_GAP)
    parts = [*(_LEFT_OF_PRICE.sub("", part) for part in before), last]
    return [re.sub(r"^(?:for (?:an?|the|my) |\))", "", p.strip(EDGES)).strip(EDGES) for p in parts]


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most + 1].rsplit(" ", 1)[0][:most]
