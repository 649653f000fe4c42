"""Makes a reply fit for an agent: users' text is marked as data, and links are whole."""

import re
from typing import Any

MARK = "untrusted_text"
# Tag characters and direction overrides can show a model words that its person does not see.
_HIDDEN = re.compile("[\U000e0000-\U000e01ef\u202a-\u202e\u2060-\u2069]")


def marked(value: Any, schema: dict[str, Any], *, origin: str, longest: int | None = None) -> Any:
    """The mark is a JSON object around the text, so nothing in the text can close it."""
    schema = schema.get("anyOf", [schema])[0]
    options: dict[str, Any] = {"origin": origin, "longest": longest}
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        return {name: marked(it, fields.get(name, {}), **options) for name, it in value.items()}
    if isinstance(value, list):
        return [marked(it, schema.get("items", {}), **options) for it in value]
    if not (isinstance(value, str) and value):
        return value
    if schema.get("format") == "uri-reference":
        return origin + value
    # A field that the schema does not know is not trusted either.
    if schema.get("x-untrusted") or not schema:
        text = _HIDDEN.sub("", value)
        is_long = longest is not None and len(text) > longest
        return {MARK: text[:longest], "clipped": True} if is_long else {MARK: text}
    return value
