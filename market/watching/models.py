from decimal import Decimal
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from market.core.model_fields import MoneyColumn
from market.listings.models import Listing


class Favourite(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="favourites")
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="favourites")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("user", "listing"), name="favourite_once")
        ]

    def __str__(self) -> str:
        return f"Favourite {self.pk}"


class SavedSearch(models.Model):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="saved_searches"
    )
    filters = models.JSONField()
    """The browse page's parameters, as `market.browsing.parameters_of` writes them."""
    label = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "saved searches"
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("user", "filters"), name="saved_search_once")
        ]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("market:browse", query={**self.filters, "sort": "newest"})


class Alert(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="alerts")
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="+")
    search = models.ForeignKey(
        SavedSearch, models.CASCADE, null=True, blank=True, related_name="alerts"
    )
    """None for a favourite."""
    price = MoneyColumn()
    former_price = MoneyColumn(null=True, blank=True)
    """None unless the news is that it has become cheaper."""
    is_seen = models.BooleanField(default=False)
    mailed_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=("is_seen", "mailed_at"), name="alert_unmailed"),)
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("user", "listing"), name="alert_per_listing")
        ]

    def __str__(self) -> str:
        return f"Alert {self.pk}"

    @property
    def was(self) -> Decimal | None:
        """The former price, while the listing is still below it."""
        former = self.former_price
        return former if former is not None and former > self.listing.price else None

    @property
    def news(self) -> str:
        if self.was is not None:
            return "Cheaper"
        return "New" if self.search_id else "For sale"


class Sighting(models.Model):
    """A listing for sale as alerts last saw it. Whatever differs from this is news."""

    listing = models.OneToOneField(
        Listing, models.CASCADE, primary_key=True, related_name="sighting"
    )
    price = MoneyColumn()
    seen_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Sighting of listing {self.pk}"
