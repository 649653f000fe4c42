from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from market.core.model_fields import MoneyColumn
from market.listings.models import MAX_PLACE, Listing


class Pile(models.Model):
    """One paste."""

    seller = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="piles")
    pickup_place = models.CharField(max_length=MAX_PLACE, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    served_at = models.DateTimeField(null=True, blank=True)
    """When one of its items last had a turn."""
    stalled_at = models.DateTimeField(null=True, blank=True)
    """Since when the model has not answered for it."""

    def __str__(self) -> str:
        return f"Pile {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("pile:review", args=[self.pk])


class Item(models.Model):
    """A piece of a paste, as it was written. Only its seller sees it."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        DRAFTED = "drafted", "Drafted"
        SEEN = "seen", "Skipped as already seen"
        ASIDE = "aside", "Not taken for an item"
        REFUSED = "refused", "No room for its draft"
        SOLD = "sold", "Marked as sold"
        APPLIED = "applied", "Applied to its listing"
        MERGED = "merged", "Merged into another draft"

    pile = models.ForeignKey(Pile, models.CASCADE, related_name="items")
    text = models.TextField()
    lead = models.CharField(max_length=120)
    """The words that its title is chosen from."""
    fingerprint = models.CharField(max_length=32, db_index=True)
    price = MoneyColumn(null=True, blank=True)
    doubt = models.CharField(max_length=200, blank=True)
    state = models.CharField(max_length=8, choices=State)
    claimed_until = models.DateTimeField(null=True, blank=True)
    listing = models.ForeignKey(Listing, models.SET_NULL, null=True, blank=True, related_name="+")
    """Its draft until that is discarded, or the listing that it was known as."""
    by_model = models.BooleanField(default=False)
    prompt_tokens = models.PositiveIntegerField(null=True, blank=True)
    cached_tokens = models.PositiveIntegerField(null=True, blank=True)
    written_tokens = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ("id",)
        indexes = (
            models.Index(fields=("pile",), condition=Q(state="waiting"), name="pile_item_waiting"),
        )
        constraints = (
            models.UniqueConstraint(
                fields=("listing",), condition=Q(state="drafted"), name="pile_item_own_draft"
            ),
        )

    def __str__(self) -> str:
        return self.lead

    @property
    def has_listing(self) -> bool:
        return self.state == self.State.DRAFTED and self.listing_id is not None
