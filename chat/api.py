"""The chat and the site's status, under /api/v1."""

import json
from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, JsonResponse
from ninja import Router

from chat import limits
from chat.hosted import tier as hosted
from chat.local import tier as local
from chat.schemas import CHAT_BODY, ChatReply, Conversation, SiteStatus
from chat.service import Caller, Outcome, handle_button, handle_chat
from chat.transcript import buttons_of
from market.accounts.models import Visitor
from market.accounts.visitors import new_visitor
from market.api.errors import ApiError, bad_parameter
from market.api.products import Card
from market.core.database import lossy_transaction
from market.core.errors import Refused, TooFast
from market.core.text import controls_to_spaces
from market.listings.attributes.schema import Schema
from market.listings.queries import listings_by_id
from market.search import pending_count

router = Router(tags=["Chat"])
_TEXTS = ("message", "conversation", "button")


# The body is read here, not by ninja, so that a malformed one counts against its address too.
@router.post("/chat", response=ChatReply, summary="Say something", openapi_extra=CHAT_BODY)
def chat(request: HttpRequest) -> JsonResponse:
    """Runs the same code as the browser’s chat, as a visitor who is not signed in."""
    caller = Caller.of(request)
    try:
        limits.count_address(caller.address)
        message, token, button, viewing = _read(request.body)
        if button:
            outcome = handle_button(visitor=_visitor(token), button=button)
        else:
            message = limits.checked_message(message)
            visitor = _visitor(token) if token else _newcomer()
            outcome = handle_chat(visitor=visitor, message=message, viewing=viewing, caller=caller)
    except TooFast:
        raise
    except Refused as refusal:
        raise ApiError(400, str(refusal)) from None
    return JsonResponse(outcome_json(outcome))


@router.post("/chat/forget", response={204: None}, summary="Forget a conversation")
def forget_conversation(request: HttpRequest, fields: Conversation) -> None:
    """Deletes its visitor, with their messages and their look."""
    _visitor(fields.conversation).delete()


@router.get("/status", response=SiteStatus, summary="Say how ready the models and search are")
def status(request: HttpRequest) -> JsonResponse:
    search = {"pending": pending_count()}
    return JsonResponse({"hosted": hosted.status(), "local": local.status(), "search": search})


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    turn = outcome.turn
    return {
        "conversation": turn.visitor.token,
        "reply": turn.reply,
        "tier": turn.tier,
        "actions": turn.actions,
        "cards": _cards(outcome),
        "buttons": buttons_of(turn),
        "chips": buttons_of(turn, chips=True),
        "usage": asdict(outcome.usage),
    }


def _cards(outcome: Outcome) -> list[dict[str, Any]]:
    if not outcome.cards:
        return []
    schema = Schema.read()
    return [
        Card.of(it, schema=schema, match=outcome.matches.get(it.pk)).model_dump(mode="json")
        | {"distance_km": outcome.turn.distances.get(it.pk)}
        for it in outcome.cards
    ]


def _read(body: bytes) -> tuple[str, str, str, int | None]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ApiError(400, 'The body must be a JSON object such as {"message": "any bikes?"}.')
    for name in _TEXTS:
        if not isinstance(fields.get(name), str | None):
            raise bad_parameter(name, "It must be a string.")
    viewing = fields.get("viewing")
    if viewing is not None and not (type(viewing) is int and listings_by_id([viewing])):
        raise bad_parameter("viewing", "It must be the id of a listing.")
    message, token, button = (fields.get(name) or "" for name in _TEXTS)
    return message, token, button, viewing


def _newcomer() -> Visitor:
    """Its token is told only with a turn, whose commit puts both on the disk."""
    with lossy_transaction():
        return new_visitor()


def _visitor(token: str) -> Visitor:
    visitor = Visitor.objects.filter(token=controls_to_spaces(token), user=None).first()
    if visitor is None:
        sentence = "There is no such conversation. A message without one starts another."
        raise ApiError(404, sentence, parameter="conversation")
    return visitor
