"""Declaring a route. One declaration both guards it and describes it in the OpenAPI document."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from django.http import HttpResponse
from ninja import Router
from ninja.decorators import decorate_view

from market.api import idempotency
from market.api.authentication import ApiRequest, identify, require
from market.api.errors import REFUSALS, refusal_response
from market.api.models import Scope

View = TypeVar("View", bound=Callable[..., Any])
Run = Callable[..., HttpResponse]

SECURITY_SCHEME = "token"
KEY_PARAMETER = {
    "in": "header",
    "name": idempotency.HEADER,
    "required": False,
    "description": "Any unique text, such as a UUID. Sending it again repeats the first reply.",
    "schema": {"type": "string", "pattern": idempotency.KEY_PATTERN},
}


class Routes:
    """One topic's routes. In a Router of their own, they could not share a path with another's."""

    def __init__(self, topic: str) -> None:
        self._topic = topic
        self._declared: list[dict[str, Any]] = []

    def add_to(self, router: Router) -> None:
        for declared in self._declared:
            router.add_api_operation(**declared, tags=[self._topic])

    def public(self, method: str, path: str) -> Callable[[View], View]:
        """For what changes nothing, and needs no token."""
        guard = partial(_guarded, needs_token=False)
        return self._add(method, path, 200, guard, {"security": [{}, {SECURITY_SCHEME: []}]})

    def private(
        self,
        method: str,
        path: str,
        *scopes: Scope,
        status: int = 200,
        once: idempotency.Once = idempotency.write_once,
    ) -> Callable[[View], View]:
        """Any one of the scopes opens it. `once` is how a write honours its Idempotency-Key."""
        writes = method != "GET"
        granted = [[scope.value] for scope in scopes] or [[]]
        extra: dict[str, Any] = {"security": [{SECURITY_SCHEME: names} for names in granted]}
        if writes:
            extra["parameters"] = [KEY_PARAMETER]
        guard = partial(_guarded, needs_token=True, scopes=scopes, once=once if writes else None)
        return self._add(method, path, status, guard, extra)

    def _add(
        self, method: str, path: str, status: int, guard: Callable[[Run], Run], extra: Any
    ) -> Callable[[View], View]:
        def add(view: View) -> View:
            summary, _, description = (inspect.getdoc(view) or "").partition("\n\n")
            declared = {
                "path": path,
                "methods": [method],
                "view_func": decorate_view(guard)(view),
                "response": {status: view.__annotations__["return"]},
                "summary": summary,
                "description": " ".join(description.split()) or summary,
                "openapi_extra": extra,
            }
            self._declared.append(declared)
            return view

        return add


def _guarded(
    run: Run,
    *,
    needs_token: bool,
    scopes: Sequence[Scope] = (),
    once: idempotency.Once | None = None,
) -> Run:
    def guarded(request: ApiRequest, **ids: int) -> HttpResponse:
        try:
            identify(request, needs_token=needs_token)
            if scopes:
                require(request, *scopes)
            if once and request.token:
                return once(request, request.token, partial(run, request, **ids))
            return run(request, **ids)
        except REFUSALS as refusal:
            return refusal_response(request, refusal)

    return guarded
