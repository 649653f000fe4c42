"""Noticing that whoever waits for an answer has gone."""

import selectors
import socket
from collections.abc import Callable

Gone = Callable[[], bool]
"""Whether the visitor has stopped waiting for the answer."""


def has_hung_up(connection: socket.socket) -> bool:
    try:
        return is_readable(connection, 0) and not connection.recv(1, socket.MSG_PEEK)
    except (OSError, ValueError):
        return True


def is_readable(connection: socket.socket, seconds: float) -> bool:
    with selectors.PollSelector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        return bool(selector.select(seconds))
