from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from market.core.database import MAX_ID
from market.core.http import signed_in_user
from market.inbox.models import MessagePhoto, Thread
from market.inbox.queries import thread_about, threads_of
from market.listings.access import visible_listing
from market.trade.access import own_order


def own_thread(request: HttpRequest, pk: int) -> Thread:
    return get_object_or_404(threads_of(signed_in_user(request)), pk=pk)


def own_photo(request: HttpRequest, pk: int) -> MessagePhoto:
    own = MessagePhoto.objects.filter(message__thread__in=threads_of(signed_in_user(request)))
    return get_object_or_404(own, pk=pk)


def thread_for_listing(request: HttpRequest, pk: int) -> Thread:
    """A buyer keeps their thread when its listing is taken down."""
    user = signed_in_user(request)
    known = threads_of(user).filter(buyer=user, listing__pk=pk).first() if pk <= MAX_ID else None
    return known or thread_about(visible_listing(request, pk), user)


def thread_for_order(request: HttpRequest, pk: int) -> Thread:
    order = own_order(request, pk)
    return thread_about(order.listing, order.buyer)


def other_person(request: HttpRequest, pk: int) -> User:
    return get_object_or_404(User.objects.exclude(pk=signed_in_user(request).pk), pk=pk)
