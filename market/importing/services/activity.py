"""Tells other processes that the catalog is in the middle of a large change."""

from django.core.cache import cache

KEY = "importing"
LAPSE_SECONDS = 30
"""After which an import that was killed no longer counts."""


def is_importing() -> bool:
    return bool(cache.get(KEY))


def mark_importing() -> None:
    cache.set(KEY, True, LAPSE_SECONDS)


def mark_finished() -> None:
    cache.delete(KEY)
