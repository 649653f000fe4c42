"""Listings side by side, for the comparison page and the chat."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django.urls import reverse

MAX_COMPARED = 4


def comparison_url(ids: Iterable[int]) -> str:
    return f"{reverse('market:compare')}?{urlencode({'listing': list(ids)}, doseq=True)}"
