from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Kind(models.TextChoices):
    """What a person can opt out of."""

    ORDERS = "orders", "Orders"
    OFFERS = "offers", "Offers"
    MESSAGES = "messages", "Messages"
    ALERTS = "alerts", "Alerts"
    LISTINGS = "listings", "Listings"
    MODERATION = "moderation", "Moderation"


class Mail(models.Model):
    """A notice to a user, or, without a kind, mail to an address: a password reset, say."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        SENT = "sent", "Sent"
        FAILED = "failed", "Failed"
        DROPPED = "dropped", "Dropped"

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="mails"
    )
    kind = models.CharField(max_length=12, choices=Kind, blank=True)
    topic = models.CharField(max_length=40, blank=True)
    address = models.TextField()
    subject = models.CharField(max_length=200)
    body = models.TextField()
    path = models.TextField(blank=True)
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    problem = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "outbox"
        indexes = (models.Index(fields=("state", "due_at"), name="mail_due"),)
        constraints: ClassVar = [
            models.CheckConstraint(
                condition=Q(kind="") | Q(user__isnull=False), name="mail_notice_has_user"
            )
        ]

    def __str__(self) -> str:
        return f"Mail {self.pk}"


class OptOut(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="opt_outs")
    kind = models.CharField(max_length=12, choices=Kind)

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("user", "kind"), name="opt_out_once")
        ]

    def __str__(self) -> str:
        return f"Opt-out {self.pk}"


class Origin(models.Model):
    """Where a user last signed in: the start of their links while the site has no public URL."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    url = models.TextField()

    def __str__(self) -> str:
        return self.url
