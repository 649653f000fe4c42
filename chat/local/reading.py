"""From a model's commands to actions. The model has said what each span is; code converts it."""

import re
from typing import Any

from chat.actions import KINDS, Action, joined
from chat.actions.declaring import Part, Values
from chat.language.quantities import ForeignSum, labelled_sum
from chat.language.spans import QUOTES
from chat.local.commands import TYPES, VERBS, Command


def to_actions(commands: list[Command], message: str, currency: str) -> tuple[Action, ...]:
    return joined(_action(command, message, currency) for command in commands)


def _action(command: Command, message: str, currency: str) -> Action:
    kind, verb = KINDS[TYPES[command.verb]], VERBS[command.verb]
    fields: dict[str, Any] = dict(verb.sets)
    if verb.whole:
        fields[verb.roles[verb.whole].field] = message
    for part, text in command.parts():
        for name, value in {**part.sets, **_values(part, text, message, currency)}.items():
            fields[name] = (*fields.get(name, ()), value) if kind.holds_several(name) else value
    return kind.model_validate(fields)


def _values(part: Part, text: str, message: str, currency: str) -> Values:
    if part.is_bare or text in part.choices:
        return part.choices.get(text, {})
    value: Any = text
    if part.takes == "phrase":
        value = exact_phrase(text, message)
    elif part.takes == "amount":
        try:
            value = labelled_sum(text, message, currency)
        except ForeignSum as foreign:
            return {"foreign": str(foreign)}
    if value is not None and part.convert:
        value = part.convert(value)
    if value is None:
        return {part.otherwise: text} if part.otherwise else {}
    return {part.field: value}


def exact_phrase(span: str, message: str) -> str:
    """Quotation marks say where a phrase ends better than a model can."""
    pairs = (rf"(?<!\w){ends[0]}(?=\S)(.+?)(?<=\S){ends[1]}(?!\w)" for ends in QUOTES)
    quotes = [quote for pair in pairs for quote in re.finditer(pair, message)]
    if any(quote[1] == span for quote in quotes):
        return span
    start = message.rfind(span)
    return next((q[1] for q in quotes if q.start() <= start and start + len(span) <= q.end()), span)
