"""The one shape in which anything under /api/ is refused."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import HttpError, ValidationError

from market.core.errors import Refused, TooFast

CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "refused",
    411: "length_required",
    413: "too_large",
    422: "key_reused",
    429: "too_fast",
    500: "server_error",
    503: "unavailable",
}
_PROBLEMS = {"missing": "It is required.", "extra_forbidden": "There is no such field."}
_NOT_AN_OBJECT = "The body must be a JSON object."


class ApiError(Exception):
    def __init__(
        self,
        status: int,
        sentence: str,
        *,
        parameter: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(sentence)
        self.status, self.parameter, self.headers = status, parameter, headers

    def response(self) -> JsonResponse:
        body = {"error": str(self), "code": CODES[self.status], "parameter": self.parameter}
        return JsonResponse(body, status=self.status, headers=self.headers)


def bad_parameter(name: str, problem: str) -> ApiError:
    return ApiError(400, f"{name}: {problem}", parameter=name)


def is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


REFUSALS = (ApiError, Refused, Http404, ValidationError, HttpError)


def refusal_response(request: HttpRequest, refusal: Any) -> HttpResponse:
    """Says in the API's words why a request was refused, whichever layer refused it."""
    return _explained(refusal).response()


def _explained(refusal: Exception) -> ApiError:
    match refusal:
        case ApiError():
            return refusal
        case TooFast():
            return ApiError(429, str(refusal), headers={"Retry-After": str(refusal.seconds)})
        case Refused():
            return ApiError(409, str(refusal))
        case Http404():
            return ApiError(404, "There is nothing with that id, or it is someone else’s.")
        case ValidationError():
            return _invalid(refusal.errors[0])
        case _:
            return ApiError(400, _NOT_AN_OBJECT)


def _invalid(error: dict[str, Any]) -> ApiError:
    source, *place = error["loc"]
    # A body's fields come after the name of the view's argument.
    names = place[1:] if source == "body" else place
    if not names:
        return ApiError(400, _NOT_AN_OBJECT)
    if error["type"] == "value_error":
        return bad_parameter(names[0], error["ctx"]["error"])
    worded = error["msg"].replace("Input should", "It must").replace("String should", "It must")
    return bad_parameter(names[0], _PROBLEMS.get(error["type"], f"{worded}."))
