"""POST /api/v1/chat and GET /api/v1/status."""

import json
from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from chat import limits
from chat.caller import caller_of
from chat.hosted import tier as hosted
from chat.local import tier as local
from chat.service import Outcome, handle_button, handle_chat
from chat.transcript import buttons_of
from chat.words import one_line
from market.cards import card_json
from market.models import Visitor
from market.search import pending_count
from market.visitors import new_visitor


class UnknownConversation(limits.Refused):
    status = 404


# No cookie is read: the conversation's token is the only credential.
@csrf_exempt
@require_POST
def chat(request: HttpRequest) -> JsonResponse:
    caller = caller_of(request)
    try:
        limits.count_address(caller.address)
        message, token, button = _read(request.body)
        if button:
            outcome = handle_button(visitor=_visitor(token), button=button)
        else:
            message = limits.checked_message(message)
            visitor = _visitor(token) if token else new_visitor()
            outcome = handle_chat(visitor=visitor, message=message, caller=caller)
    except limits.Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=refusal.status, headers=refusal.headers)
    return JsonResponse(outcome_json(outcome))


@require_safe
@never_cache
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
        "cards": [card_json(listing) for listing in outcome.cards],
        "buttons": buttons_of(turn),
        "usage": asdict(outcome.usage),
    }


def _read(body: bytes) -> tuple[str, str, str]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise limits.Refused('The body must be a JSON object such as {"message": "any bikes?"}.')
    for name in ("message", "conversation", "button"):
        if not isinstance(fields.get(name), str | None):
            raise limits.Refused(f'"{name}" must be a string.')
    return fields.get("message") or "", fields.get("conversation") or "", fields.get("button") or ""


def _visitor(token: str) -> Visitor:
    visitor = Visitor.objects.filter(token=one_line(token), user=None).first()
    if visitor is None:
        raise UnknownConversation("There is no such conversation. Leave it out to start one.")
    return visitor
