"""The OpenAPI document as a page. It is drawn here, so it needs no script and no other host."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from market.api.models import DESCRIPTIONS
from market.api.routes import SECURITY_SCHEME
from market.core.http import absolute_url

Json = dict[str, Any]

_LIMITS = {
    "minimum": "from {}",
    "maximum": "up to {}",
    "maxLength": "up to {:,} characters",
    "maxItems": "at most {} in all",
}
_FORMATS = {"binary": "file, sent as multipart/form-data", "uri-reference": "path on the site"}


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    shape: str
    """The name of the object that it holds, if it holds one."""
    required: bool
    about: str


@require_safe
def reference_page(request: HttpRequest, document: Json) -> HttpResponse:
    shapes = document["components"]["schemas"]
    topics: dict[str, list[Json]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            shown = _operation(operation, shapes) | {"method": method.upper(), "path": path}
            topics.setdefault(operation["tags"][0], []).append(shown)
    replies = {"Error", *(shown["reply"] for each in topics.values() for shown in each)} - {""}
    context = {
        "origin": absolute_url(request, ""),
        "rate": settings.PARLEY_API_RATE,
        "scopes": DESCRIPTIONS,
        "topics": topics,
        "shapes": {name: _fields(shapes[name]) for name in sorted(set(_within(replies, shapes)))},
    }
    return render(request, "api/reference.html", context)


def _operation(operation: Json, shapes: Json) -> Json:
    fields = [_parameter(each) for each in operation["parameters"] if each["in"] != "path"]
    for content in operation.get("requestBody", {}).get("content", {}).values():
        fields = _fields(shapes.get(_shape(content["schema"]), content["schema"])) + fields
    status, reply = next(iter(operation["responses"].items()))
    security = operation.get("security", [{}])
    return operation | {
        "fields": fields,
        "status": status,
        "reply": _shape(reply["content"]["application/json"]["schema"]) if status != 204 else "",
        "needs_token": {} not in security,
        "scopes": [name for choice in security for name in choice.get(SECURITY_SCHEME, ())],
    }


def _within(names: set[str], shapes: Json) -> Iterator[str]:
    for name in names:
        yield name
        yield from _within({field.shape for field in _fields(shapes[name])} - {""}, shapes)


def _fields(schema: Json) -> list[Field]:
    required = schema.get("required", ())
    return [_field(name, each, name in required) for name, each in schema["properties"].items()]


def _parameter(parameter: Json) -> Field:
    # A query string has no null: the parameter is left out.
    schema = parameter["schema"].get("anyOf", [parameter["schema"]])[0]
    kind = "header" if parameter["in"] == "header" else _kind(schema)
    about = parameter.get("description", "")
    return Field(parameter["name"], kind, "", parameter["required"], about)


def _field(name: str, schema: Json, required: bool) -> Field:
    return Field(name, _kind(schema), _shape(schema), required, schema.get("description", ""))


def _shape(schema: Json) -> str:
    return str(schema.get("items", schema).get("$ref", "").rpartition("/")[2])


def _kind(schema: Json) -> str:
    if "anyOf" in schema:
        return " or ".join(_kind(choice) for choice in schema["anyOf"])
    if "enum" in schema or "const" in schema:
        kind = " | ".join(schema.get("enum") or [schema["const"]])
    elif "items" in schema:
        kind = f"list of {_kind(schema['items'])}"
    elif schema.get("examples"):
        kind = f'string like "{schema["examples"][0]}"'
    else:
        written_as: str = schema.get("format") or schema.get("type", "")
        kind = _FORMATS.get(written_as, written_as)
    limits = [words.format(schema[key]) for key, words in _LIMITS.items() if key in schema]
    default = [f"default {schema['default']}"] if schema.get("default") else []
    return ", ".join([kind, *limits, *default])
