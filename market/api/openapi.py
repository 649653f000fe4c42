"""What django-ninja cannot know about the routes: their token, and how they are refused."""

from http import HTTPStatus
from typing import Any

from market.api.fields import Error
from market.api.routes import KEY_PARAMETER, SECURITY_SCHEME


def completed(document: dict[str, Any]) -> dict[str, Any]:
    components = document["components"]
    components["schemas"]["Error"] = Error.model_json_schema()
    components["securitySchemes"] = {SECURITY_SCHEME: {"type": "http", "scheme": "bearer"}}
    for operations in document["paths"].values():
        for method, operation in operations.items():
            statuses = _refusals(method, operation)
            operation["responses"] |= {status: _described(status) for status in statuses}
    return document


def _refusals(method: str, operation: dict[str, Any]) -> list[int]:
    security, parameters = operation.get("security", []), operation["parameters"]
    possible = {
        400: parameters or method != "get",
        401: security,
        403: any(choice.get(SECURITY_SCHEME) for choice in security),
        404: method != "get" or any(parameter["in"] == "path" for parameter in parameters),
        409: security and method != "get",
        413: method != "get",
        422: KEY_PARAMETER in parameters,
        429: security or method != "get",
        503: security or method != "get",
    }
    return [status for status, applies in possible.items() if applies]


def _described(status: int) -> dict[str, Any]:
    response: dict[str, Any] = {
        "description": HTTPStatus(status).phrase,
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
    }
    if status in (429, 503):
        seconds = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
        response["headers"] = {"Retry-After": seconds}
    return response
