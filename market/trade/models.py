from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from market.models import Listing


class Order(models.Model):
    """A reservation, paid at pickup. It keeps the title and price that the buyer agreed to."""

    class Status(models.TextChoices):
        RESERVED = "reserved", "Awaiting pickup"
        COLLECTED = "collected", "Collected"
        CANCELLED = "cancelled", "Cancelled"

    listing = models.ForeignKey(Listing, models.PROTECT, related_name="orders")
    buyer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="orders")
    title = models.CharField(max_length=120)
    price = models.DecimalField(max_digits=10, decimal_places=2)
    status = models.CharField(max_length=12, choices=Status, default=Status.RESERVED)
    buyer_note = models.TextField(max_length=1000, blank=True)
    seller_note = models.TextField(max_length=1000, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    closed_by = models.CharField(max_length=12, blank=True)

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(
                fields=("listing",), condition=Q(status="reserved"), name="order_one_open"
            ),
        ]

    def __str__(self) -> str:
        return f"Order {self.pk}: {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("trade:order", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.RESERVED
