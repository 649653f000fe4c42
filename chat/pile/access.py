from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from chat.pile.models import Pile
from market.core.http import signed_in_user


def own_pile(request: HttpRequest, pk: int) -> Pile:
    return get_object_or_404(Pile, pk=pk, seller=signed_in_user(request))
