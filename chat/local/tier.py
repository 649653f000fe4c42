"""The local tier, as the router sees it."""

from pathlib import Path
from typing import Any

from django.conf import settings

from chat.actions import Action
from chat.core.disconnects import Gone
from chat.core.openai_client import Usage
from chat.local import crashes, ipc
from chat.local.backend import Completion
from chat.local.catalog import catalog_digest, read_catalog, visitor_message
from chat.local.commands import parse
from chat.local.prompt import user_message
from chat.local.reading import to_actions
from chat.local.weights.files import DEFAULT_MODEL
from chat.tiers import Choice, Question, TierUnavailable


def is_on() -> bool:
    return bool(settings.PARLEY_LOCAL_MODEL != "off")


def choose(question: Question) -> Choice:
    _check_it_is_on()
    user = visitor_message(question)
    seconds = min(question.seconds_left, settings.PARLEY_CHAT_TIMEOUT)
    sender = {"visitor": question.visitor, "address": question.address}
    done = _complete(user, question.message, seconds, sender, question.gone)
    return to_choice(done, question.message)


def in_background(message: str, *, seconds: float) -> Completion:
    """One message with no hint and no context, read only while no visitor is waiting."""
    _check_it_is_on()
    sender = {"address": "background", "background": True}
    return _complete(user_message(message), message, seconds, sender, lambda: False)


def _check_it_is_on() -> None:
    if not is_on():
        raise TierUnavailable("The local model is off.", "off")


def _complete(user: str, message: str, seconds: float, sender: ipc.Json, gone: Gone) -> Completion:
    request = {
        "ask": "complete",
        "user": user,
        "message": message,
        "seconds": seconds,
        "sender": sender,
    }
    try:
        reply = ipc.call(settings.PARLEY_DATA_DIR, request, seconds, gone)
    except ipc.Abandoned:
        raise TierUnavailable("The visitor has left.", "left") from None
    except TimeoutError:
        raise TierUnavailable("The local model ran out of time.", "timeout") from None
    except OSError as error:
        cause = "down" if crashes.has_started(settings.PARLEY_DATA_DIR) else "loading"
        raise TierUnavailable(f"The model process did not answer ({error}).", cause) from error
    if "error" in reply:
        raise TierUnavailable(reply["error"], reply["cause"])
    return Completion(**reply["completion"])


def to_choice(done: Completion, message: str) -> Choice:
    actions = read_actions(done.text, message)
    rival = read_actions(done.rival, message) if done.rival else ()
    usage = Usage(done.prompt_tokens, done.cached_tokens, done.completion_tokens, done.seconds)
    return Choice(
        "local", actions, usage, rival=rival, queue_seconds=done.queue_seconds, miss=done.miss
    )


def read_actions(written: str, message: str) -> tuple[Action, ...]:
    return to_actions(parse(written), message, settings.PARLEY_CURRENCY)


def status(seconds: float = 2) -> dict[str, Any]:
    report: dict[str, Any] = {"state": "off", "model": None, "prefix_tokens": 0, "fingerprint": ""}
    if not is_on():
        return report
    name = settings.PARLEY_LOCAL_MODEL or ("remote" if settings.PARLEY_LOCAL_URL else DEFAULT_MODEL)
    # Anyone may read the status, so it names no path.
    report["model"] = Path(name).name if name.startswith(("/", "~", ".")) else name
    # Read first: a process that starts listening after the call has failed did not crash.
    has_started = crashes.has_started(settings.PARLEY_DATA_DIR)
    try:
        process = ipc.status(settings.PARLEY_DATA_DIR, seconds)
    except OSError as error:
        # One that is only slow to answer may be busy loading; the supervisor ends a hung one.
        is_dead = has_started and isinstance(error, ConnectionError | FileNotFoundError)
        return report | {"state": "error" if is_dead else "loading"}
    report |= process["queue"]
    if prefix := process["prefix"]:
        report |= {"prefix_tokens": prefix["tokens"], "fingerprint": prefix["fingerprint"]}
    if process["error"]:
        return report | {"state": "error"}
    if not process["loaded"]:
        return report | {"state": "loading"}
    current = process["catalog"] == catalog_digest(read_catalog())
    return report | {"state": "warm" if current else "priming"}
