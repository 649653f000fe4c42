"""Says in the API's words why a request was refused, whichever layer refused it."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja.errors import HttpError, ValidationError

from market.api.errors import ApiError, bad_parameter
from market.core.errors import Refused, TooFast

REFUSALS = (ApiError, Refused, Http404, ValidationError, HttpError)
_PROBLEMS = {"missing": "It is required.", "extra_forbidden": "There is no such field."}
_NOT_AN_OBJECT = "The body must be a JSON object."


def refusal_response(request: HttpRequest, refusal: Any) -> HttpResponse:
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
