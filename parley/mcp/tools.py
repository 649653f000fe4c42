"""The site's OpenAPI operations as tools, so that the two cannot drift apart."""

import json
import uuid
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from parley.mcp.site import Failed

Json = dict[str, Any]

KEY_HEADER, KEY_ARGUMENT = "Idempotency-Key", "idempotency_key"
KEY_SCHEMA = {"type": "string", "description": "Only when an error tells you to give it."}
JSON = "application/json"


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    described: Json

    @property
    def name(self) -> str:
        return str(self.described["operationId"])

    @property
    def description(self) -> str:
        summary, more = self.described["summary"], self.described["description"]
        return f"{summary}." if more == summary else f"{summary}. {more}"

    @property
    def writes(self) -> bool:
        return bool(self._parameters("header"))

    @property
    def reply_schema(self) -> Json:
        success = next(iter(self.described["responses"].values()))
        return dict(success.get("content", {}).get(JSON, {}).get("schema", {}))

    def is_open_to(self, scopes: Collection[str] | None) -> bool:
        """`scopes` is None without a token."""
        return any(
            not choice or (scopes is not None and set(choice["token"]) <= set(scopes))
            for choice in self.described["security"]
        )

    def input_schema(self) -> Json:
        parameters = self._parameters("path") + self._parameters("query")
        properties = {each["name"]: each["schema"] for each in parameters}
        properties |= self._body.get("properties", {})
        required = [each["name"] for each in parameters if each["required"]]
        return {
            "type": "object",
            "properties": properties | ({KEY_ARGUMENT: KEY_SCHEMA} if self.writes else {}),
            "required": required + self._body.get("required", []),
            "additionalProperties": False,
        }

    def request(self, arguments: Json) -> tuple[str, Json]:
        """The path and the other parts. The site checks the values."""
        known = self.input_schema()["properties"]
        if unknown := arguments.keys() - known.keys():
            raise Failed(f"There is no argument {min(unknown)!r}. Use {', '.join(known)}.")
        rest, path = dict(arguments), self.path
        for name in (each["name"] for each in self._parameters("path")):
            value = str(rest.pop(name, ""))
            if not (value.isascii() and value.isdigit()):
                raise Failed(f"{name}: It must be a whole number.")
            path = path.replace(f"{{{name}}}", value)
        parts: Json = {}
        if self.writes:
            key = str(rest.pop(KEY_ARGUMENT, None) or uuid.uuid4())
            if not (key.isascii() and key.isprintable()):
                raise Failed(f"{KEY_ARGUMENT}: It must be ASCII.")
            parts["headers"] = {KEY_HEADER: key}
        if self._body:
            return path, parts | {"json": rest}
        query = {name: _in_query(value) for name, value in rest.items() if value is not None}
        return path, parts | {"params": query}

    @property
    def _body(self) -> Json:
        body = self.described.get("requestBody")
        return dict(body["content"][JSON]["schema"]) if body else {}

    def _parameters(self, place: str) -> list[Json]:
        return [each for each in self.described["parameters"] if each["in"] == place]


def operations_in(document: Json) -> dict[str, Operation]:
    """All but the chat's, which take no token, and uploads, for which a tool has no file."""
    shapes = document["components"]["schemas"]
    found = [
        Operation(method.upper(), path, _inlined(described, shapes))
        for path, methods in document["paths"].items()
        for method, described in methods.items()
        if "security" in described
        and JSON in described.get("requestBody", {}).get("content", [JSON])
    ]
    return {operation.name: operation for operation in found}


def _inlined(node: Any, shapes: Json) -> Any:
    """Many clients follow no $ref, and generated titles only cost the agent tokens."""
    if isinstance(node, list):
        return [_inlined(each, shapes) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _inlined(shapes[node["$ref"].rpartition("/")[2]], shapes)
    kept = {k: v for k, v in node.items() if not (k == "title" and isinstance(v, str))}
    return {key: _inlined(value, shapes) for key, value in kept.items()}


def _in_query(value: object) -> str | list[str]:
    """A list repeats its parameter."""
    return list(map(_text, value)) if isinstance(value, list) else _text(value)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
