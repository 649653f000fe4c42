"""How long a message may be, and how many may be sent."""

from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings

from chat.language.words import one_line
from chat.monitor.recording import record_refusal
from market.core import errors
from market.rates.limits import count_request

MAX_MESSAGE_CHARACTERS = 500
VISITORS_PER_ADDRESS = 4
"""A new visitor costs nothing to make, so an address has a limit too."""


class Refused(Exception):
    """The message was not handled. The text is a sentence for whoever sent it."""

    status = 400
    headers: Mapping[str, str] = {}


class TooFast(Refused):
    status = 429

    def __init__(self, refusal: str, seconds: int) -> None:
        super().__init__(f"{refusal} Try again in {seconds} s.")
        self.headers = {"Retry-After": str(seconds)}


def checked_message(text: str) -> str:
    message = one_line(text)
    if not message:
        raise Refused("The message is empty.")
    if len(message) > MAX_MESSAGE_CHARACTERS:
        raise Refused(
            f"The message has {len(message)} characters; the limit is {MAX_MESSAGE_CHARACTERS}."
        )
    return message


def count_visitor(visitor_id: int) -> None:
    _count(f"visitor {visitor_id}", settings.PARLEY_CHAT_RATE)


def count_address(address: str) -> None:
    _count(f"address {address}", settings.PARLEY_CHAT_RATE * VISITORS_PER_ADDRESS)


def _count(key: str, limit: int) -> None:
    refusal = f"That is more than {limit} messages a minute."
    try:
        count_request(key=f"chat {key}", limit=limit, window=timedelta(minutes=1), refusal=refusal)
    except errors.TooFast as error:
        record_refusal(cause="rate")
        raise TooFast(refusal, error.seconds) from None
