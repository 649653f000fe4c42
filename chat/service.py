"""`handle_chat`: the one way in for the browser, the API and the evaluation."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from pydantic import TypeAdapter

from chat import limits, router
from chat.acting.perform import perform
from chat.acting.reply import Reply
from chat.actions import ACTIONS, Nothing
from chat.actions.state import Screen
from chat.core.disconnects import Gone, has_hung_up
from chat.core.line import admission
from chat.core.openai_client import Usage
from chat.models import Turn
from chat.monitor import recording
from chat.page_context import open_form, with_form, with_listing, with_page
from chat.tiers import Choice, Exchange, Question, Tier
from market.accounts.models import Visitor
from market.core.errors import Refused
from market.listings.models import Listing
from market.look import get_look
from market.rates.limits import client_address

HISTORY_TURNS = 6
_SCREEN = TypeAdapter(Screen)
_TIER: TypeAdapter[Tier] = TypeAdapter(Tier)


@dataclass(frozen=True)
class Caller:
    """Who is on the other end of a request."""

    address: str = ""
    gone: Gone = lambda: False

    @classmethod
    def of(cls, request: HttpRequest) -> "Caller":
        connection = request.META.get("gunicorn.socket")
        return cls(client_address(request), lambda: bool(connection and has_hung_up(connection)))


UNKNOWN = Caller()


@dataclass(frozen=True)
class Outcome:
    turn: Turn
    cards: list[Listing]
    usage: Usage
    go_to: str | None
    matches: dict[int, bool]
    """For the cards of a search: false for a near miss."""
    filled: dict[str, str]
    """What changes in the listing form that is open."""


def handle_chat(
    *,
    visitor: Visitor,
    message: str,
    viewing: int | None = None,
    page: str = "",
    caller: Caller = UNKNOWN,
    tiers: Sequence[str] = tuple(router.TIERS),
) -> Outcome:
    """Answer one message, or raise `Refused`.

    `viewing` is a listing that was opened since the last message, and `page` any page's address.
    """
    started, may_wait = admission.get() or (time.monotonic(), True)
    message = limits.checked_message(message)
    limits.count_visitor(visitor.pk)
    recent = list(visitor.turns.order_by("-id")[:HISTORY_TURNS])
    screen = _screen(recent[0] if recent else None)
    form = open_form(page, visitor.user)
    if viewing:
        screen = with_listing(screen, viewing)
    else:
        screen = with_form(screen, form) if form else with_page(screen, page)
    history = tuple(_exchange(turn) for turn in reversed(recent))
    question = Question(
        message,
        get_look(visitor),
        screen,
        history,
        visitor=visitor.pk,
        user=visitor.user_id,
        address=caller.address,
        gone=caller.gone,
        may_wait=may_wait,
        deadline=started + settings.PARLEY_CHAT_TIMEOUT,
    )
    choice = router.choose(question, tiers)
    if choice.tier == "keyword" and caller.gone():
        recording.record_abandoned(choice=choice)
        raise Refused("The connection was closed before the answer was ready.")
    reply = Reply(visitor, screen, form)
    if choice.tier == "keyword":
        reply.say(router.keyword_notice(choice))
    outcome = _act(reply, choice, message)
    recording.record_message(
        visitor=visitor,
        message=message,
        choice=choice,
        seconds=time.monotonic() - started,
        understood=not all(isinstance(action, Nothing) for action in reply.actions),
    )
    return outcome


def handle_button(*, visitor: Visitor, button: str, page: str = "") -> Outcome:
    """Carry out the actions behind a button of an earlier reply. No model is asked again."""
    limits.count_visitor(visitor.pk)
    try:
        turn_id, place = (int(part) for part in button.split("-"))
        turn = visitor.turns.get(pk=turn_id)
        pressed = turn.buttons[place]
    except (ValueError, IndexError, Turn.DoesNotExist):
        raise Refused("That button is not part of this conversation.") from None
    if pressed["url"]:
        raise Refused("That button is a link. Open its url.")
    actions = tuple(ACTIONS.validate_python(pressed["actions"]))
    choice = Choice(_TIER.validate_python(turn.tier), actions)
    reply = Reply(visitor, _screen(turn), open_form(page, visitor.user))
    return _act(reply, choice, ("Remove: " if pressed.get("chip") else "") + pressed["label"])


def clear_chat(*, visitor: Visitor) -> None:
    visitor.turns.all().delete()
    recording.forget_messages(visitor=visitor)


def _exchange(turn: Turn) -> Exchange:
    done = (
        " ".join([action["type"], *(f"L{pk}" for pk in action.get("listings") or ())])
        for action in turn.actions
    )
    return Exchange(turn.message, tuple(done))


def _screen(last: Turn | None) -> Screen:
    return _SCREEN.validate_python(last.screen) if last else Screen()


def _act(reply: Reply, choice: Choice, said: str) -> Outcome:
    perform(reply, choice)
    text, help_spans = reply.written()
    turn = Turn.objects.create(
        visitor=reply.visitor,
        message=said,
        reply=text,
        help_spans=help_spans,
        tier=choice.tier,
        actions=[action.public() for action in reply.actions],
        cards=[listing.pk for listing in reply.cards],
        compared=reply.compared,
        distances=reply.distances,
        buttons=[button.stored() for button in reply.buttons],
        screen=_SCREEN.dump_python(reply.screen, mode="json"),
    )
    return Outcome(turn, reply.cards, choice.usage, reply.go_to, reply.matches, reply.filled)
