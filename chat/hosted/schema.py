"""The JSON that the hosted model writes, and how it becomes actions."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_args

from pydantic import ValidationError

from chat.actions import (
    ACTIONS,
    MAX_ACTIONS,
    Action,
    Nothing,
    Page,
    Section,
    Slot,
    Sort,
    Topic,
    joined,
)
from chat.language.words import one_line

MAX_FIELD_CHARACTERS = 500
KINDS: dict[str, type[Action]] = {
    kind.model_fields["type"].default: kind for kind in get_args(Action)
}


def _nullable(kind: str, **rules: Any) -> dict[str, Any]:
    return {"anyOf": [{"type": kind, **rules}, {"type": "null"}]}


def _one_of(*choices: str) -> dict[str, Any]:
    return _nullable("string", enum=list(choices))


def _strict_object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


_TEXT, _MONEY = _nullable("string"), _nullable("number")
_LIST = _nullable("array", items={"type": "string"})

# One flat object serves every action, because strict modes differ in what else they accept.
# `url` and `listings` are left out: only code fills them in.
FIELDS = {
    "type": {"type": "string", "enum": list(KINDS)},
    "query": _TEXT,
    "min_price": _MONEY,
    "max_price": _MONEY,
    "sort": _one_of(*get_args(Sort)),
    "refine": _nullable("boolean"),
    "refs": _LIST,
    "amount": _MONEY,
    "title": _TEXT,
    "price": _MONEY,
    "mode": _one_of("dark", "light"),
    "background": _TEXT,
    "gradient": _LIST,
    "accent": _TEXT,
    "text_size": _one_of("larger", "smaller"),
    "slot": _one_of(*get_args(Slot)),
    "value": _TEXT,
    "section": _one_of(*get_args(Section)),
    "topic": _one_of(*get_args(Topic)),
    "page": _one_of(*get_args(Page)),
}
SCHEMA = _strict_object(
    {
        "actions": {"type": "array", "items": _strict_object(FIELDS)},
        "needs_results": {"type": "boolean"},
        "remark": {"type": "string"},
    }
)
RESPONSE_FORMAT = {
    "type": "json_schema",
    "json_schema": {"name": "reply", "strict": True, "schema": SCHEMA},
}


@dataclass(frozen=True)
class Reply:
    actions: tuple[Action, ...]
    remark: str = ""
    needs_results: bool = False
    """The model wants to see its search's results before it decides."""


def parse_reply(text: str) -> Reply:
    """Raises ValueError, which quotes nothing from the reply, when it is not what was asked for."""
    try:
        # Without an enforced schema, models put a code fence or a sentence around the object.
        data, _ = json.JSONDecoder(parse_float=Decimal).raw_decode(text, text.index("{"))
    except (ValueError, ArithmeticError, RecursionError):
        raise ValueError("the reply is not a JSON object") from None
    if not isinstance(data.get("actions"), list):
        raise ValueError("the reply has no list of actions")
    try:
        actions = ACTIONS.validate_python([_own_fields(each) for each in data["actions"]])
    except ValidationError as error:
        path = ".".join(str(step) for step in error.errors()[0]["loc"][1:])
        raise ValueError(f"the reply has no valid {path}") from None
    distinct = dict.fromkeys(joined(actions))
    wanted = [_in_cents(each) for each in distinct if not isinstance(each, Nothing)]
    remark = data.get("remark")
    return Reply(
        actions=tuple(wanted[:MAX_ACTIONS]) or (Nothing(),),
        remark=one_line(remark) if isinstance(remark, str) and len(wanted) <= MAX_ACTIONS else "",
        needs_results=data.get("needs_results") is True,
    )


def _own_fields(action: Any) -> dict[str, Any]:
    name = action.get("type") if isinstance(action, dict) else None
    if not isinstance(name, str) or name not in KINDS:
        raise ValueError("the reply has an unknown action")
    fields = {key: _tidy(action.get(key)) for key in KINDS[name].model_fields.keys() & FIELDS}
    for key in fields.keys() & {"refs", "gradient"}:
        given = action.get(key) if isinstance(action.get(key), list) else [action.get(key)]
        fields[key] = [part for each in given if (part := _tidy(each)) is not None] or None
    return {key: value for key, value in fields.items() if value is not None}


def _tidy(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if len(value) > MAX_FIELD_CHARACTERS:
        raise ValueError(f"the reply has a field of over {MAX_FIELD_CHARACTERS} characters")
    return one_line(value) or None


def _in_cents(action: Action) -> Action:
    money = {key: round(abs(value), 2) for key, value in action if isinstance(value, Decimal)}
    return action.model_copy(update=money)
