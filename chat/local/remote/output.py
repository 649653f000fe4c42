"""Turning what a remote model wrote into commands whose spans are the visitor's own text."""

from chat.actions import listing_ref
from chat.hosted.markers import neutralise, original_span
from chat.hosted.spans import find_span
from chat.language.words import keywords, one_line
from chat.local.commands import VERBS, Command, Verb, parse, render


def checked_commands(output: str, message: str) -> str:
    """Raises ValueError when the output is not commands, or has a phrase that nobody typed."""
    lines = (one_line(line) for line in output.split("\n") if not line.startswith("```"))
    message = one_line(message)
    text = render(
        [
            Command(verb, tuple(_argument(VERBS[verb], each, message) for each in arguments))
            for verb, arguments in parse("\n".join(lines))
        ]
    )
    parse(text)  # A span may have taken in a separator.
    return text


def _argument(verb: Verb, argument: str, message: str) -> str:
    if not verb.span or (verb.listing and listing_ref(argument) is not None):
        return argument
    if argument.lower() in verb.choices:
        return argument.lower()
    # The model read the neutralised message, so that is what it copied from.
    seen = neutralise(message)
    span = find_span(neutralise(argument), seen)
    if span is None and verb.listing:
        span = _named_part(argument, seen)
    if span is None:
        raise ValueError("A phrase is not in the message.")
    return original_span(message, *span)


def _named_part(title: str, message: str) -> tuple[int, int] | None:
    """Untrained models write a listing's whole title where the visitor said "the desk"."""
    words = title.split()[:8]
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length + 1):
            part = " ".join(words[start : start + length])
            said = keywords(part) and part.lower() in message.lower()
            if said and (span := find_span(part, message)):
                return span
    return None
