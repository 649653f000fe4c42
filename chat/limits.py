"""How long a message may be, and how many may be sent."""

import math
from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from chat.language.words import one_line
from chat.models import RateWindow
from chat.monitor.recording import record_refusal

MAX_MESSAGE_CHARACTERS = 500
VISITORS_PER_ADDRESS = 4
"""A new visitor costs nothing to make, so an address has a limit too."""
_WINDOW = timedelta(minutes=1)


class Refused(Exception):
    """The message was not handled. The text is a sentence for whoever sent it."""

    status = 400
    headers: Mapping[str, str] = {}


class TooFast(Refused):
    status = 429

    def __init__(self, limit: int, seconds: int) -> None:
        super().__init__(f"That is more than {limit} messages a minute. Try again in {seconds} s.")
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
    _count(f"address {address}"[:80], settings.PARLEY_CHAT_RATE * VISITORS_PER_ADDRESS)


def _count(key: str, limit: int) -> None:
    if not limit:
        return
    now = timezone.now()
    RateWindow.objects.filter(opened_at__lte=now - _WINDOW).delete()
    window, _ = RateWindow.objects.get_or_create(key=key, defaults={"opened_at": now})
    if not RateWindow.objects.filter(key=key, count__lt=limit).update(count=F("count") + 1):
        record_refusal(cause="rate")
        raise TooFast(limit, math.ceil((window.opened_at + _WINDOW - now).total_seconds()))
