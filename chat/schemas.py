"""The chat's requests and replies, as the OpenAPI document describes them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from chat.limits import MAX_MESSAGE_CHARACTERS
from chat.tiers import Tier
from market.api.fields import Body, Link, about
from market.api.products import Card


class Said(BaseModel):
    message: str | None = about(
        "What the visitor typed.", default=None, max_length=MAX_MESSAGE_CHARACTERS
    )
    conversation: str | None = about("From an earlier reply, to carry it on.", default=None)
    button: str | None = about("In place of `message`: one of the reply’s buttons.", default=None)
    viewing: int | None = about("The id of a listing whose page they have open.", default=None)


class Conversation(Body):
    conversation: str = about("From an earlier reply.")


class Button(BaseModel):
    label: str
    url: Link | None
    button: str | None


class Usage(BaseModel):
    prompt_tokens: int | None
    cached_tokens: int | None
    completion_tokens: int | None
    model_seconds: float | None


class ChatReply(BaseModel):
    conversation: str = about("Whoever holds it is that visitor.")
    reply: str
    tier: Tier = about("What chose the actions.")
    actions: list[dict[str, Any]] = about("One to three, each with a `type`.")
    cards: list[Card] = about("Search results in order, and every listing that is named.")
    buttons: list[Button]
    chips: list[Button] = about("The parts of a search. Pressing one searches without it.")
    usage: Usage


class HostedStatus(BaseModel):
    state: Literal["off", "ready", "parked"]
    until: datetime | None


class LocalStatus(BaseModel):
    state: Literal["off", "loading", "priming", "warm", "error"]
    model: str | None
    prefix_tokens: int
    fingerprint: str


class SearchStatus(BaseModel):
    pending: int = about("Listings that are findable by word but not yet by meaning.")


class SiteStatus(BaseModel):
    hosted: HostedStatus
    local: LocalStatus
    search: SearchStatus


CHAT_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": Said.model_json_schema()}},
    }
}
