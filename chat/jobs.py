"""The chat's background work."""

import logging
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from chat.answering import reranker
from market.accounts.models import Visitor
from market.core.schedule import JobFailed, every
from market.search import embedder

_AT_A_TIME = 500

logger = logging.getLogger(__name__)


@every(60)
def fetch_reranker() -> None:
    if not embedder.is_enabled() or reranker.get_reranker():
        return
    logger.info("Fetching %s (91 MB) for questions about listings.", reranker.REPOSITORY)
    try:
        reranker.fetch()
    except Exception as error:  # The network, the hub, the disk or the file itself.
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise JobFailed(f"Cannot fetch {reranker.REPOSITORY}: {reason}") from error


@every(3600)
def forget_absent_visitors() -> None:
    """Those who never signed in, long after their session has ended, with their chat and look."""
    since = timezone.now() - timedelta(seconds=2 * settings.SESSION_COOKIE_AGE)
    absent = Visitor.objects.filter(user=None, created_at__lt=since)
    absent = absent.exclude(turns__created_at__gte=since)
    while ids := list(absent.values_list("pk", flat=True)[:_AT_A_TIME]):
        Visitor.objects.filter(pk__in=ids).delete()
