from decimal import Decimal
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from market.core.model_fields import MoneyColumn
from market.listings.models import Listing

MAX_NOTE = 1000
MAX_ADDRESS = 500


class Role(models.TextChoices):
    BUYER = "buyer"
    SELLER = "seller"
    OPERATOR = "operator"
    SITE = "site"


class Offer(models.Model):
    """One proposed price. It never changes, so an answer is always to the amount that was shown."""

    class Status(models.TextChoices):
        PENDING = "pending", "Awaiting an answer"
        ACCEPTED = "accepted"
        COUNTERED = "countered"
        REPLACED = "replaced"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        EXPIRED = "expired"
        ENDED = "ended"
        ORDERED = "ordered"

    LIVE = (Status.PENDING, Status.ACCEPTED)

    listing = models.ForeignKey(Listing, models.PROTECT, related_name="offers")
    buyer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="offers")
    made_by = models.CharField(max_length=12, choices=Role)
    amount = MoneyColumn()
    note = models.TextField(max_length=MAX_NOTE, blank=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.PENDING)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    news_for = models.CharField(max_length=12, choices=Role, blank=True, db_default="")
    """The side that has not yet seen how it ended."""

    class Meta:
        indexes = (models.Index(fields=("status", "expires_at"), name="offer_due"),)
        constraints: ClassVar = [
            models.CheckConstraint(condition=Q(amount__gt=0), name="offer_amount_positive"),
            models.UniqueConstraint(
                fields=("listing", "buyer"),
                condition=Q(status__in=("pending", "accepted")),
                name="offer_one_live",
            ),
        ]

    def __str__(self) -> str:
        return f"Offer {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("trade:negotiation", args=[self.pk])

    @property
    def state(self) -> "Offer.Status":
        """The status, without waiting for the job that records an expiry."""
        overdue = self.status in self.LIVE and self.expires_at <= timezone.now()
        return self.Status.EXPIRED if overdue else self.Status(self.status)

    @property
    def is_live(self) -> bool:
        return self.state in self.LIVE


class Order(models.Model):
    """It keeps the terms agreed at checkout, whatever happens to the listing afterwards."""

    class Status(models.TextChoices):
        RESERVED = "reserved"
        ACCEPTED = "accepted"
        HANDED_OVER = "handed_over", "Handed over"
        DISPUTED = "disputed"
        COMPLETED = "completed"
        CANCELLED = "cancelled"
        EXPIRED = "expired"

    class Payment(models.TextChoices):
        CASH = "cash", "Cash, or as the two of you agree"
        INSTRUCTIONS = "instructions", "By the seller’s payment instructions"

    listing = models.ForeignKey(Listing, models.PROTECT, related_name="orders")
    buyer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="orders")
    seller = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="sales")
    offer = models.OneToOneField(Offer, models.SET_NULL, null=True, blank=True)
    title = models.CharField(max_length=120)
    price = MoneyColumn()
    shipping_price = MoneyColumn(null=True, blank=True)
    """None for a pickup."""
    address = models.TextField(max_length=MAX_ADDRESS, blank=True)
    pickup_place = models.CharField(max_length=120, blank=True)
    payment = models.CharField(max_length=12, choices=Payment, default=Payment.CASH)
    payment_instructions = models.TextField(max_length=MAX_NOTE, blank=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.RESERVED)
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    """When it takes its next step by itself."""
    closed_at = models.DateTimeField(null=True, blank=True)
    buyer_has_news = models.BooleanField(default=False, db_default=False)
    seller_has_news = models.BooleanField(default=False, db_default=False)
    """Something has happened since they last opened its page."""

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(
                fields=("listing",), condition=Q(closed_at=None), name="order_one_open"
            ),
            models.CheckConstraint(condition=~Q(buyer=F("seller")), name="order_two_parties"),
            models.CheckConstraint(
                condition=Q(closed_at=None) ^ Q(status__in=("completed", "cancelled", "expired")),
                name="order_closed_when_final",
            ),
        ]

    def __str__(self) -> str:
        return f"Order {self.pk}: {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("trade:order", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def is_shipped(self) -> bool:
        return self.shipping_price is not None

    @property
    def total(self) -> Decimal:
        return self.price + (self.shipping_price or 0)


class OrderEvent(models.Model):
    """A line of an order's history: a new status, a note, or both."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="events")
    by = models.CharField(max_length=12, choices=Role)
    status = models.CharField(max_length=12, choices=Order.Status, blank=True)
    note = models.TextField(max_length=MAX_NOTE, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.get_status_display() or "Note"


class Review(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="reviews")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="reviews_written"
    )
    subject = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="reviews_received"
    )
    rating = models.PositiveSmallIntegerField()
    text = models.TextField(max_length=MAX_NOTE, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    public_from = models.DateTimeField()
    hidden = models.BooleanField(default=False, help_text="Leaves it out of profile and rating.")

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("order", "author"), name="review_one_each"),
            models.CheckConstraint(condition=Q(rating__range=(1, 5)), name="review_one_to_five"),
        ]

    def __str__(self) -> str:
        return f"Review {self.pk}"


class PaymentInstructions(models.Model):
    seller = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="payment_instructions"
    )
    text = models.TextField(max_length=MAX_NOTE)

    def __str__(self) -> str:
        return f"Payment instructions {self.pk}"
