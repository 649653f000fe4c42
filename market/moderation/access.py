"""What may be reported, and what a moderator may judge. Anything else is a 404."""

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from market.core.http import signed_in_staff, signed_in_user
from market.listings.models import Listing
from market.listings.queries import for_cards
from market.moderation.queries import may_judge


def reportable_listing(request: HttpRequest, pk: int) -> Listing:
    public = Listing.objects.filter(status__in=Listing.PUBLIC)
    return get_object_or_404(for_cards(public.exclude(seller=signed_in_user(request))), pk=pk)


def reportable_person(request: HttpRequest, pk: int) -> User:
    others = User.objects.filter(is_active=True).exclude(pk=signed_in_user(request).pk)
    return get_object_or_404(others, pk=pk)


def listing_to_judge(request: HttpRequest, pk: int) -> Listing:
    user = signed_in_staff(request)
    once_shown = Listing.objects.exclude(status=Listing.Status.DRAFT)
    listing = get_object_or_404(for_cards(once_shown), pk=pk)
    if not may_judge(user, listing.seller_id):
        raise Http404
    return listing


def person_to_judge(request: HttpRequest, pk: int) -> User:
    if not may_judge(signed_in_staff(request), pk):
        raise Http404
    return get_object_or_404(User, pk=pk)
