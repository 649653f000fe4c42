"""What a visitor told the chat to ask or tell a seller, reworded as a message to that seller.

Only wording that is recognised is carried over. The rest was meant for the site, and may hold
what the seller should not read, such as a budget.
"""

import re

from market.models import Listing

_FLAGS = re.IGNORECASE
_SELLER = r"the (?:seller|owner|vendor)"
_ASKING = r"\b(?:ask|check with|find out|enquire|inquire|message|contact|write to)\b"
_ASKS_BACK = r"(?:is|are|was|were|does|do|did|has|have|can|could|will|would)\b"
_WH = r"(?:wh(?:at|en|ere|y|ich)|how)\b"
_SPEAKER = r"(?:i|we)(?:'\w+)?\b"

# Each finds where the seller's part begins, and gives the sentence that it goes into.
_FORMS = (
    (rf"{_ASKING}[^,.;?]*?\b(?:if|whether) ", "Could you tell me whether {}?"),
    (rf"\bask\b[^,.;?]*? (?={_WH} to )", "Could you tell me {}?"),
    (rf"\bask\b[^,.;?]*? (?={_WH}(?: much| many| old| long| big)? {_ASKS_BACK})", "{}?"),
    (rf"\bask\b[^,.;?]*? (?={_WH})", "Could you tell me {}?"),
    (rf"\bask (?:him|her|them|(?:the )?(?:seller|owner)) (?={_ASKS_BACK})", "{}?"),
    (rf"\bask (?:him|her|them|{_SELLER}) to ", "Could you {}?"),
    (
        r"\bask\b[^,.;?]*? for (?=(?:more|some|an?|the|\w+s|proof)\b)",
        "Could I have {}?",
    ),
    (rf"\b(?:tell|inform|say to|and say)\b(?! me\b)[^,.;?]*? (?:that )?(?={_SPEAKER})", "{}."),
    (rf"\blet\b[^,.;?]*? know (?:that )?(?={_SPEAKER})", "{}."),
    (r"\b(?:seller|owner)\b[^,.;?:]*: ", "{}"),
    (r"\bask\b[^,.;?]*? about ", "Could you tell me more about {}?"),
)
_QUOTED = re.compile(r'["“]([^"“”]*\s[^"“”]*)["”] to\b|(?:say\w*|ask|them|seller):? ["“](.+?)["”]')
_FOR_THE_SITE = rf"\b(?:you|u|seller|owner|them|whoever|talk|speak)\b|{_ASKING}"
_DIRECT = re.compile(rf"(?:{_ASKS_BACK}|{_WH})(?!.*(?:{_FOR_THE_SITE}))", _FLAGS)
# Without its condition, "I'll take it" would promise more than was said.
_CONDITION = r" (?:but (?:only|not)|if|unless|provided|as long as)\b"
_END = re.compile(
    rf"[;?!]|[,.](?!\d|{_CONDITION})|(?!{_CONDITION}) (?:but|because|then)\b| please\W*$|"
    r" and (?:also |then )?"
    r"(?:ask|buy|compare|find|hide|look|make|offer|open|search|sell|show|switch|tell|turn|watch)\b",
    _FLAGS,
)
_ONLY_A_SELLER = "accept|bought|deliver|hold|meet|post|sell|selling|send|ship|take|want"
_TO_SECOND_PERSON = (
    (rf"\b(?:he|she|{_SELLER})(?:'s| has) (got|been|ever)\b", r"you have \1"),
    (rf"\b(?:he|she|{_SELLER})(?:'s| is)\b(?= \w+ing\b| \w+ (?:to|on)\b)", "you are"),
    (rf"\b(?:he|she|{_SELLER})( still)? has\b", r"you\1 have"),
    (rf"\b(?:he|she|{_SELLER})( still)? ({_ONLY_A_SELLER})s?\b", r"you\1 \2"),
    (rf"\b(?:he|she|{_SELLER})(?='d\b|'ll\b| (?:can|could|will|would)\b)", "you"),
    # "They" may as well be the shoes.
    (rf"\bthey(?=(?:'\w+| are| can| could| will| would| still)* (?:{_ONLY_A_SELLER})\b)", "you"),
    (r"\bthe (?:first|second|third|fourth|fifth|sixth|last|cheaper|cheapest) one\b", "it"),
    (r"(?-i:\bi\b)", "I"),
)


def draft_for_seller(message: str, listing: Listing) -> str:
    words = _for_seller(message.replace("’", "'")) or f"I am interested in “{listing.title}”."
    return f"Hello! {words}"


def _for_seller(message: str) -> str:
    if quoted := _QUOTED.search(message):
        return _sentence(quoted[1] or quoted[2])
    for opening, frame in _FORMS:
        if found := re.search(opening, message, _FLAGS):
            rest = message[found.end() :]
            return _sentence(rest) if frame == "{}" else _framed(rest, frame)
    return _framed(message, "{}?") if _DIRECT.match(message) else ""


def _framed(rest: str, frame: str) -> str:
    clause = _END.split(rest, maxsplit=1)[0].strip()
    for pattern, replacement in _TO_SECOND_PERSON:
        clause = re.sub(pattern, replacement, clause, flags=_FLAGS)
    if not clause or re.search(rf"\b(?:he|she|him|{_SELLER})\b", clause, _FLAGS):
        return ""
    return _sentence(frame.format(clause))


def _sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:]
