"""An item's title: words copied from its own text, chosen by the local model or by a rule."""

import re
from dataclasses import dataclass, field

from chat.language.words import words
from chat.local import tier
from chat.local.commands import parse
from chat.pile.contact import REMOVED, without_contact
from chat.pile.lines import CONDITION, Line
from chat.pile.pricing import without_prices
from chat.tiers import Usage
from market.forms import MAX_TITLE
from market.search.titles import read_title
from market.text import one_line

MAX_LEAD = 100
SECONDS = 30
"""The most that the model may take over one item."""
REQUEST = "selling my {}"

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
_CLAUSE_END = re.compile(
    rf"(?i)[,;|\t!]\s|\s[-–—]\s|\s\(|\s(?:{CONDITION}|for sale|that|which|because)\b"
)
_EXCLAMATION = re.compile(
    rf"(?i)(?:(?:must go|must sell|moving|reduced|price drop|look|for sale|asap|"
    rf"today|{CONDITION})\W*)+"
)
_EDGES = " \t,;:|=*_#.!…-–—"


@dataclass(frozen=True)
class Title:
    text: str
    by_model: bool = False
    usage: Usage = field(default_factory=Usage)


def lead_of(text: str, *, bare: bool = False) -> str:
    """All that the model reads: the first sentence with words in it, as far as its price."""
    public = without_contact(text)
    for line in public.replace(REMOVED, ". ").split("\n"):
        unpriced = without_prices(line, bare=bare, mark=_GAP)
        for sentence in _FULL_STOP.split(unpriced):
            sentence = _OPENER.sub("", sentence[:400])
            story = None if Line(sentence).is_chatter else _STORY.match(sentence)
            parts = _between_prices(sentence[story.end() if story else 0 :])
            lead = next((one_line(part) for part in parts if words(part)), "")
            if lead and not (Line(lead).is_chatter or _EXCLAMATION.fullmatch(lead)):
                return _shortened(lead, MAX_LEAD)
    return _shortened(one_line(public), MAX_LEAD)


def _between_prices(sentence: str) -> list[str]:
    *before, last = sentence.split(_GAP)
    parts = [*(_LEFT_OF_PRICE.sub("", part) for part in before), last]
    return [
        re.sub(r"^(?:for (?:an?|the|my) |\))", "", p.strip(_EDGES)).strip(_EDGES) for p in parts
    ]


def by_rule(lead: str) -> Title:
    """The first clause that names a thing, or else the first."""
    clauses = [c.strip(_EDGES) for c in _CLAUSE_END.split(lead) if words(c)] or [lead]
    return Title(_finished(next((c for c in clauses if read_title(c).kinds), clauses[0])))


def by_model(lead: str) -> Title:
    """Raises TierUnavailable. The rule steps in where the model's words name no thing."""
    done = tier.in_background(REQUEST.format(lead), seconds=SECONDS)
    usage = Usage(done.prompt_tokens, done.cached_tokens, done.completion_tokens, done.seconds)
    span = chosen_span(done.text, lead)
    return Title(_finished(span), True, usage) if span else Title(by_rule(lead).text, False, usage)


def chosen_span(commands: str, lead: str) -> str:
    sold = (arguments[0] for verb, arguments in parse(commands) if verb == "sell" and arguments)
    span = next(sold, "").strip(_EDGES)
    lost_the_thing = read_title(lead).kinds and not read_title(span).kinds
    return span if words(span) and span in lead and not lost_the_thing else ""


def _finished(title: str) -> str:
    """A capital, unless the word has its own: iPhone."""
    first = title.partition(" ")[0]
    return (title[0].upper() + title[1:] if first.islower() else title)[:MAX_TITLE]


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most + 1].rsplit(" ", 1)[0][:most]
