"""Who is on the other end of a request."""

from dataclasses import dataclass

from django.http import HttpRequest

from chat.core.disconnects import Gone, has_hung_up
from market.rates.limits import client_address


@dataclass(frozen=True)
class Caller:
    address: str = ""
    gone: Gone = lambda: False


UNKNOWN = Caller()


def caller_of(request: HttpRequest) -> Caller:
    connection = request.META.get("gunicorn.socket")
    return Caller(client_address(request), lambda: bool(connection and has_hung_up(connection)))
