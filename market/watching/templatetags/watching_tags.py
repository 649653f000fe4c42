from urllib.parse import parse_qsl, urlencode

from django import template
from django.contrib.auth.models import AnonymousUser, User

from market.browsing import parameters_of
from market.listings.models import Listing
from market.search import Search
from market.watching.models import Favourite
from market.watching.queries import current_alerts
from market.watching.searches import saved_as

register = template.Library()


@register.filter
def unseen_alerts(user: User) -> int:
    return current_alerts().filter(user=user, is_seen=False).count()


@register.filter
def has_favourite(user: User | AnonymousUser, listing: Listing) -> bool:
    return user.is_authenticated and Favourite.objects.filter(user=user, listing=listing).exists()


@register.filter
def has_saved(user: User | AnonymousUser, search: Search) -> bool:
    return user.is_authenticated and saved_as(user, search) is not None


@register.filter
def search_inputs(search: Search) -> list[tuple[str, str]]:
    return parse_qsl(urlencode(parameters_of(search.but(sort=None)), doseq=True))
