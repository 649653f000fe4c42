"""Turning what a remote model wrote into commands whose spans are the visitor's own text."""

from chat.actions import listing_ref
from chat.actions.declaring import Part
from chat.language.markers import neutralise, original_span
from chat.language.quantities import FREE
from chat.language.spans import find_span
from chat.language.words import keywords
from chat.local.commands import parse, render
from market.core.amounts import find_numbers
from market.core.text import controls_to_spaces


def checked_commands(output: str, message: str) -> str:
    """Raises ValueError when the output is not commands, or has a phrase that nobody typed."""
    lines = (controls_to_spaces(line) for line in output.split("\n") if not line.startswith("```"))
    message = controls_to_spaces(message)
    text = render(
        command.with_values(_as_typed(part, value, message) for part, value in command.parts())
        for command in parse("\n".join(lines))
    )
    parse(text)  # A span may have taken in a separator.
    return text


def _as_typed(part: Part, value: str, message: str) -> str:
    if value.lower() in part.choices:
        return value.lower()
    if part.takes == "amount":
        return _figure(value, message)
    if not part.is_copied or (part.takes == "listing" and listing_ref(value) is not None):
        return value
    # The model read the neutralised message, so that is what it copied from.
    seen = neutralise(message)
    span = find_span(neutralise(value), seen)
    if span is None and part.takes == "listing":
        span = _named_part(value, seen)
    if span is None:
        raise ValueError("A phrase is not in the message.")
    return original_span(message, *span)


def _figure(value: str, message: str) -> str:
    if value.lower() == FREE:
        return FREE
    written = {number.value for number in find_numbers(value)[:1]}
    for number in find_numbers(message):
        if number.value in written:
            return number.figure
    raise ValueError("A sum is not in the message.")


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
