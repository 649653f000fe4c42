"""Only the operator can end a dispute, so they are told of it until they do."""

import logging
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from market.notices.models import Kind, Mail
from market.notices.outbox import notify
from market.trade.models import Order
from market.trade.queries import disputed_orders, disputes_of_others

REMIND_AFTER = timedelta(days=3)
_TOPIC = "disputes"

logger = logging.getLogger(__name__)


def call_operators(*, order: Order) -> None:
    for operator in _operators().exclude(pk__in=(order.buyer_id, order.seller_id)):
        notify(
            user=operator,
            kind=Kind.MODERATION,
            subject=f"Dispute to decide: {order.title}",
            body=f"Order {order.pk} is disputed. Its listing stays reserved until you decide.",
            path=reverse("admin:trade_order_change", args=[order.pk]),
        )


def remind_operators() -> None:
    since = timezone.now() - REMIND_AFTER
    late = disputed_orders().filter(
        events__status=Order.Status.DISPUTED, events__created_at__lte=since
    )
    if not (count := late.count()):
        return
    path = reverse("admin:trade_order_changelist", query={"status__exact": Order.Status.DISPUTED})
    # There may be no operator whom mail reaches.
    logger.warning("%s. Decide at %s", _waited(count), path)
    reminded = Mail.objects.filter(topic=_TOPIC, created_at__gt=since).values("user")
    for operator in _operators().exclude(pk__in=reminded):
        if not (count := late.filter(pk__in=disputes_of_others(operator)).count()):
            continue
        notify(
            user=operator,
            kind=Kind.MODERATION,
            subject=_waited(count),
            body="Until you decide, the listing stays reserved and neither side can move on.",
            path=path,
            topic=_TOPIC,
        )


def _waited(count: int) -> str:
    disputes = "A dispute has" if count == 1 else f"{count} disputes have"
    return f"{disputes} waited more than {REMIND_AFTER.days} days"


def _operators() -> QuerySet[User]:
    may_decide = (
        Q(is_superuser=True)
        | Q(user_permissions__codename="change_order")
        | Q(groups__permissions__codename="change_order")
    )
    return User.objects.filter(may_decide, is_staff=True, is_active=True).distinct()
