"""Loads what a visitor may see or change. Anything else is a 404, as if it did not exist."""

from django.contrib.auth.models import User
from django.db.models import Q
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from market.core.http import signed_in_user
from market.listings.models import Listing
from market.listings.queries import for_cards, listings_of


def visible_listing(request: HttpRequest, pk: int) -> Listing:
    visible = Q(status__in=Listing.PUBLIC)
    if request.user.is_authenticated:
        visible |= Q(seller=request.user)
    return get_object_or_404(for_cards(Listing.objects.filter(visible)), pk=pk)


def own_listing(request: HttpRequest, pk: int) -> Listing:
    return get_object_or_404(listings_of(signed_in_user(request)), pk=pk)


def visible_person(request: HttpRequest, pk: int) -> User:
    person = get_object_or_404(User, pk=pk, is_active=True)
    # The admin's user name is half of its login, so passers-by learn it only from a listing.
    public = Listing.objects.filter(seller=person, status__in=Listing.PUBLIC)
    if person.is_staff and not request.user.is_authenticated and not public.exists():
        raise Http404
    return person
