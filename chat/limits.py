"""How long a message may be, and how many may be sent."""

from datetime import timedelta

from django.conf import settings

from chat.monitor.recording import record_refusal
from market.core.errors import Refused, TooFast
from market.core.text import controls_to_spaces
from market.rates.limits import count_request

MAX_MESSAGE_CHARACTERS = 500
VISITORS_PER_ADDRESS = 4
"""A new visitor costs nothing to make, so an address has a limit too."""


def checked_message(text: str) -> str:
    message = controls_to_spaces(text)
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
    except TooFast as error:
        record_refusal(cause="rate")
        wait = timedelta(seconds=error.seconds)
        raise TooFast(f"{refusal} Try again in {error.seconds} s.", wait=wait) from None
