from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from market.core.http import signed_in_user
from market.importing.models import Import


def own_import(request: HttpRequest, pk: int) -> Import:
    return get_object_or_404(Import, seller=signed_in_user(request), pk=pk)
