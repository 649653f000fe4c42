from django import template
from django.contrib.auth.models import AnonymousUser, User

from market.forms import BrowseForm
from market.models import Listing
from market.watching.criteria import Criteria
from market.watching.models import Favourite, SavedSearch
from market.watching.queries import current_alerts

register = template.Library()


@register.filter
def unseen_alerts(user: User) -> int:
    return current_alerts().filter(user=user, is_seen=False).count()


@register.filter
def has_favourite(user: User | AnonymousUser, listing: Listing) -> bool:
    return user.is_authenticated and Favourite.objects.filter(user=user, listing=listing).exists()


@register.filter
def has_saved(user: User | AnonymousUser, filters: dict[str, str]) -> bool:
    return user.is_authenticated and SavedSearch.objects.filter(user=user, filters=filters).exists()


@register.filter
def search_filters(form: BrowseForm) -> dict[str, str]:
    return Criteria.of(form).filters
