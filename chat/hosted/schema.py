"""The JSON that the hosted model writes, and how it becomes actions."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from chat.actions import ACTIONS, KINDS, Action, Nothing, joined
from market.core.currency import CURRENCY
from market.core.text import controls_to_spaces

MAX_FIELD_CHARACTERS = 500
MAX_LIST = 10
MAX_READ_ACTIONS = 6
UNSET = "unset"
"""Stands for null in a choice. Services limit how many fields may have two types."""


def _strict_object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _field(declared: dict[str, Any]) -> dict[str, Any]:
    """From pydantic's schema of a field to the plainest one that every strict mode takes."""
    options = declared.get("anyOf", [declared])
    plain = options[0].get("anyOf", options)[0]
    if choices := plain.get("enum", [plain["const"]] if "const" in plain else None):
        return {"type": "string", "enum": [*choices, UNSET]}
    if plain["type"] == "array":
        return {"type": "array", "items": _field(plain["items"])}
    if plain["type"] != "string" and {"type": "null"} in options:
        return {"anyOf": [{"type": plain["type"]}, {"type": "null"}]}
    return {"type": plain["type"]}


FIELDS_OF = {
    name: {k: _field(v) for k, v in kind.model_json_schema()["properties"].items() if k != "type"}
    for name, kind in KINDS.items()
}
# One flat object serves every action, because strict modes differ in what else they accept.
FIELDS: dict[str, dict[str, Any]] = {"type": {"type": "string", "enum": list(KINDS)}} | {
    key: field for own in FIELDS_OF.values() for key, field in own.items()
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


def choices_of(key: str) -> list[str]:
    return [word for word in FIELDS[key].get("items", FIELDS[key]).get("enum", ()) if word != UNSET]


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
    wanted = [_rounded(each) for each in joined(actions) if not isinstance(each, Nothing)]
    remark = data.get("remark")
    return Reply(
        actions=tuple(wanted[:MAX_READ_ACTIONS] or actions[:1]) or (Nothing(),),
        remark=controls_to_spaces(remark) if isinstance(remark, str) else "",
        needs_results=data.get("needs_results") is True,
    )


def _own_fields(action: Any) -> dict[str, Any]:
    name = action.get("type") if isinstance(action, dict) else None
    if not isinstance(name, str) or name not in KINDS:
        raise ValueError("the reply has an unknown action")
    kind, fields = KINDS[name], {"type": name}
    for key in FIELDS_OF[name]:
        given = action.get(key)
        if kind.holds_several(key):
            parts = (_tidy(each, key) for each in (given if isinstance(given, list) else [given]))
            value: Any = [part for part in parts if part is not None][:MAX_LIST] or None
        else:
            value = _tidy(given, key)
        if value is not None:
            fields[key] = value
    return fields


def _tidy(value: Any, key: str) -> Any:
    if not isinstance(value, str):
        return value
    if len(value) > MAX_FIELD_CHARACTERS:
        raise ValueError(f"the reply has a field of over {MAX_FIELD_CHARACTERS} characters")
    return None if choices_of(key) and value == UNSET else controls_to_spaces(value) or None


def _rounded(action: Action) -> Action:
    sums = {key: abs(value) for key, value in action if isinstance(value, Decimal)}
    money = {key: round(value, CURRENCY.decimals) for key, value in sums.items()}
    return action.model_copy(update=money)
