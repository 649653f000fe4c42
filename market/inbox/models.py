from typing import ClassVar

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from market.listings.models import Listing


class Thread(models.Model):
    """What one buyer and the seller write to each other about one listing."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="threads")
    buyer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    seller = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("listing", "buyer"), name="thread_per_buyer"),
            models.CheckConstraint(condition=~Q(buyer=F("seller")), name="thread_of_two"),
        ]

    def __str__(self) -> str:
        return f"Thread {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("inbox:thread", args=[self.pk])

    def other_than(self, user: User) -> User:
        return self.seller if user.pk == self.buyer_id else self.buyer


class Message(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="messages")
    sender = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    recipient = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    body = models.TextField()
    is_read = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (
            models.Index(fields=("sender", "created_at"), name="message_by_sender"),
            models.Index(fields=("recipient", "is_read"), name="message_unread"),
        )

    def __str__(self) -> str:
        return f"Message {self.pk}"


class MessagePhoto(models.Model):
    message = models.ForeignKey(Message, models.CASCADE, related_name="photos")
    image = models.FileField()
    thumbnail = models.FileField()

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"Photo {self.pk}"

    @property
    def url(self) -> str:
        return reverse("inbox:photo", args=[self.pk])
