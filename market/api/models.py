from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

MAX_NAME = 60
MAX_KEY = 255


class Scope(models.TextChoices):
    """What a token may do. No scope lets it place an order."""

    READ = "read", "Read"
    MESSAGE = "message", "Write messages"
    OFFER = "offer", "Bargain as a buyer"
    DRAFT = "draft", "Write drafts"
    SELL = "sell", "Sell"
    ORDERS = "orders", "Handle orders"


DESCRIPTIONS = {
    Scope.READ: "See your listings, offers, messages and orders, with their addresses.",
    Scope.MESSAGE: "Send messages and order notes in your name.",
    Scope.OFFER: "Make and answer offers on others’ listings. Nothing is bought until you confirm.",
    Scope.DRAFT: "Write and delete drafts, which only you can see.",
    Scope.SELL: "Publish, change and withdraw your listings, set prices, and answer offers.",
    Scope.ORDERS: "Accept, hand over, complete, cancel and dispute orders.",
}
COMMIT_MONEY = (Scope.SELL, Scope.ORDERS)


class Token(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=MAX_NAME)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    """The secret's last characters, by which its owner can tell it from their others."""
    scopes = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)
    """The row is deleted later, because a write in flight may be about to point at it."""

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(
                fields=("user", "name"), condition=Q(revoked_at=None), name="token_name_once"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def granted(self) -> list[Scope]:
        return [scope for scope in Scope if scope in self.scopes]


class Receipt(models.Model):
    """The reply to a write, kept so that sending it again changes nothing."""

    token = models.ForeignKey(Token, models.CASCADE, related_name="receipts", db_index=False)
    key = models.CharField(max_length=MAX_KEY)
    request_digest = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(default=0)
    body = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("token", "key"), name="receipt_per_key")
        ]

    def __str__(self) -> str:
        return f"Receipt {self.pk}"
