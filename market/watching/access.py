from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from market.core.http import signed_in_user
from market.watching.models import SavedSearch


def own_search(request: HttpRequest, pk: int) -> SavedSearch:
    return get_object_or_404(SavedSearch, user=signed_in_user(request), pk=pk)
