from django.contrib.auth.models import User
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Left

from market.inbox.models import Message, Thread
from market.listings.models import Listing

PREVIEW_LENGTH = 140


def threads_of(user: User) -> QuerySet[Thread]:
    own = Thread.objects.filter(Q(buyer=user) | Q(seller=user))
    return own.select_related("listing", "buyer", "seller").prefetch_related("listing__photos")


def inbox_of(user: User) -> QuerySet[Thread]:
    """Latest first, each with `unread`, `preview` and `last_sender`."""
    latest = Message.objects.filter(thread=OuterRef("pk")).order_by("-pk")[:1]
    # With these in its WHERE, SQLite reads all of the user's unread messages for every thread.
    unread = Count("pk", filter=Q(recipient=user, is_read=False))
    messages = Message.objects.filter(thread=OuterRef("pk")).values("thread")
    return (
        threads_of(user)
        .annotate(
            unread=Subquery(messages.annotate(count=unread).values("count")),
            preview=Left(Subquery(latest.values("body")), PREVIEW_LENGTH),
            last_sender=Subquery(latest.values("sender")),
        )
        .order_by("-written_at", "-pk")
    )


def messages_in(thread: Thread) -> QuerySet[Message]:
    return thread.messages.prefetch_related("photos")


def thread_about(listing: Listing, buyer: User) -> Thread:
    """Unsaved until its first message."""
    known = threads_of(buyer).filter(listing=listing, buyer=buyer).first()
    return known or Thread(listing=listing, buyer=buyer, seller=listing.seller)


def unread_by(user: User) -> QuerySet[Message]:
    return Message.objects.filter(recipient=user, is_read=False)
