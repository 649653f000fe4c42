"""An item's title: words copied from its own text, chosen by the local model or by a rule."""

import re
from dataclasses import dataclass, field

from chat.core.openai_client import Usage
from chat.language.words import capitalised, words
from chat.local import tier
from chat.local.commands import parse
from chat.pile.parsing.leads import EDGES
from chat.pile.parsing.lines import CONDITION
from market.listings.models import MAX_TITLE
from market.search.titles import read_title

SECONDS = 30
"""The most that the model may take over one item."""
REQUEST = "selling my {}"

_CLAUSE_END = re.compile(
    rf"(?i)[,;|\t!]\s|\s[-–—]\s|\s\(|\s(?:{CONDITION}|for sale|that|which|because)\b"
)


@dataclass(frozen=True)
class Title:
    text: str
    by_model: bool = False
    usage: Usage = field(default_factory=Usage)


def by_rule(lead: str) -> Title:
    """The first clause that names a thing, or else the first."""
    clauses = [c.strip(EDGES) for c in _CLAUSE_END.split(lead) if words(c)] or [lead]
    return Title(_finished(next((c for c in clauses if read_title(c).kinds), clauses[0])))


def by_model(lead: str) -> Title:
    """Raises TierUnavailable. The rule steps in where the model's words name no thing."""
    done = tier.in_background(REQUEST.format(lead), seconds=SECONDS)
    usage = Usage(done.prompt_tokens, done.cached_tokens, done.completion_tokens, done.seconds)
    span = chosen_span(done.text, lead)
    return Title(_finished(span), True, usage) if span else Title(by_rule(lead).text, False, usage)


def chosen_span(commands: str, lead: str) -> str:
    sold = (heads[0] for verb, heads, _ in parse(commands) if verb == "sell" and heads)
    span = next(sold, "").strip(EDGES)
    lost_the_thing = read_title(lead).kinds and not read_title(span).kinds
    return span if words(span) and span in lead and not lost_the_thing else ""


def _finished(title: str) -> str:
    return capitalised(title)[:MAX_TITLE]
