"""Conversations between a buyer and a seller."""

from datetime import datetime
from functools import partial
from typing import Annotated, Any, Self

from django.contrib.auth.models import User
from django.db.models import OuterRef, Subquery
from ninja import Query
from pydantic import BaseModel, Field

from market.api.authentication import ApiRequest
from market.api.errors import bad_parameter
from market.api.fields import PARAGRAPHS, Body, Caution, Id, Item, Link, Person, Written, about
from market.api.models import Scope
from market.api.paging import Page, Paging
from market.api.routes import Routes
from market.core.http import signed_in_user
from market.inbox import access, models, services
from market.inbox.queries import inbox_of, messages_in
from market.safety.cautions import caution_for

routes = Routes("Messages")


class Thread(BaseModel):
    id: int
    listing: Item
    other: Person = about("Whom it is with.")
    unread: int
    preview: Written = about("How the last message begins.")
    written_at: datetime
    url: Link

    @classmethod
    def of(cls, thread: Any, user: User) -> Self:
        """Of a row of `inbox_of`."""
        return cls(
            id=thread.pk,
            listing=Item(id=thread.listing_id, title=thread.listing.title),
            other=Person.of(thread.other_than(user)),
            unread=thread.unread or 0,
            preview=thread.preview,
            written_at=thread.written_at,
            url=thread.get_absolute_url(),
        )


class Message(BaseModel):
    id: int
    thread: int
    sender: Person
    body: Written = about("Empty if it has only photos.")
    scam_caution: Caution
    photos: list[Link] = about("They open only in the browser of either person, signed in.")
    created_at: datetime

    @classmethod
    def of(cls, message: models.Message, user: User) -> Self:
        caution = caution_for(message.body) if message.recipient_id == user.pk else ""
        return cls(
            id=message.pk,
            thread=message.thread_id,
            sender=Person.of(message.sender),
            body=message.body,
            scam_caution=caution or None,
            photos=[photo.url for photo in message.photos.all()],
            created_at=message.created_at,
        )


class ThreadPage(Page[Thread]):
    pass


class MessagePage(Page[Message]):
    pass


class WantedThreads(Paging):
    unread: bool = about("Only those with unread messages.", default=False)


class NewMessage(Body):
    body: Annotated[str, Field(min_length=1, max_length=services.MAX_LENGTH), PARAGRAPHS]


class Reading(Body):
    up_to: Id = about("The id of the last message that was read.")


@routes.private("GET", "/threads", Scope.READ)
def list_threads(request: ApiRequest, wanted: Query[WantedThreads]) -> ThreadPage:
    """List your conversations, the latest first"""
    user = signed_in_user(request)
    latest = models.Message.objects.filter(thread=OuterRef("pk")).order_by("-pk").values("pk")
    found = inbox_of(user).annotate(latest=Subquery(latest[:1])).filter(latest__isnull=False)
    if wanted.unread:
        found = found.filter(**{"unread__gt": 0})
    return ThreadPage.newest_first(found, wanted, partial(Thread.of, user=user), by="latest")


@routes.private("GET", "/threads/{int:id}/messages", Scope.READ)
def list_messages(request: ApiRequest, id: int, paging: Query[Paging]) -> MessagePage:
    """Read a conversation, the latest message first

    They stay unread for your person.
    """
    said = messages_in(access.own_thread(request, id)).select_related("sender")
    return MessagePage.newest_first(said, paging, partial(Message.of, user=signed_in_user(request)))


@routes.private("POST", "/threads/{int:id}/messages", Scope.MESSAGE, status=201)
def send_message(request: ApiRequest, id: int, fields: NewMessage) -> Message:
    """Write in a conversation"""
    return _send(request, access.own_thread(request, id), fields)


@routes.private("POST", "/listings/{int:id}/messages", Scope.MESSAGE, status=201)
def message_seller(request: ApiRequest, id: int, fields: NewMessage) -> Message:
    """Write to a listing’s seller

    It starts your conversation about that listing, or carries it on.
    """
    return _send(request, access.thread_for_listing(request, id), fields)


@routes.private("POST", "/threads/{int:id}/read", Scope.MESSAGE, status=204)
def mark_read(request: ApiRequest, id: int, fields: Reading) -> None:
    """Mark a conversation as read"""
    thread = access.own_thread(request, id)
    if (last := thread.messages.filter(pk=fields.up_to).first()) is None:
        raise bad_parameter("up_to", "It must be a message in this conversation.")
    services.mark_read(thread=thread, reader=signed_in_user(request), up_to=last)


def _send(request: ApiRequest, thread: models.Thread, fields: NewMessage) -> Message:
    sender = signed_in_user(request)
    return Message.of(services.send_message(thread=thread, sender=sender, body=fields.body), sender)
