"""Turning a span that was said about a seller into a sentence that is said to them."""

import re

from chat.language.words import capitalised

FRAMES = {
    "if": "Could you tell me whether {}?",
    "what": "Could you tell me {}?",
    "about": "Could you tell me more about {}?",
    "for": "Could I have {}?",
    "to": "Could you {}?",
    "say": "{}",
}
_SELLER = r"(?:he|she|the (?:seller|owner|vendor))"
_ADVERB = r"((?: (?:still|also|ever|really))?)"
_ONLY_A_SELLER = (
    "accept|bought|deliver|hold|include|meet|post|sell|selling|send|ship|take|throw|want"
)
_TO_SECOND_PERSON = (
    (rf"\b{_SELLER}(?:'?s| has) (got|been|ever)\b", r"you have \1"),
    (rf"\b{_SELLER}(?:'?s| is)\b", "you are"),
    (rf"\b{_SELLER} was\b", "you were"),
    (rf"\b{_SELLER}{_ADVERB} has\b", r"you\1 have"),
    (rf"\b{_SELLER}{_ADVERB} (do|go)es\b", r"you\1 \2"),
    (rf"\b{_SELLER}{_ADVERB} (\w+[^s\W])s\b", r"you\1 \2"),
    (rf"\b{_SELLER}\b(?!'s)", "you"),
    (rf"\b(?:his|{_SELLER}'s)\b", "your"),
    # "They" may as well be the shoes.
    (rf"\bthey(?=(?:'\w+| are| can| could| will| would| still)* (?:{_ONLY_A_SELLER})\b)", "you"),
)


def to_the_seller(frame: str, span: str) -> str:
    """What is said word for word is already theirs to read, and "she" in it is someone else."""
    text = span.strip()
    if frame != "say":
        text = _readdressed(text)
    return capitalised(re.sub(r"\bi\b", "I", FRAMES[frame].format(text)))


def as_terms(span: str) -> str:
    """An offer's note: "if he delivers" is "Terms: if you deliver."."""
    return to_the_seller("say", f"Terms: {_readdressed(span.strip()).removeprefix('and ')}.")


def _readdressed(text: str) -> str:
    text = text.replace("’", "'").rstrip("?!.,")
    for pattern, replacement in _TO_SECOND_PERSON:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def as_draft(question: str) -> tuple[str, ...]:
    mark = "?" if question[-1:].isalnum() else ""
    return (to_the_seller("say", question + mark),) if question else ()
