"""A file that a seller uploaded, on its way from preview to listings, and its sales' dates."""

import secrets
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from market.core.model_fields import MoneyColumn


def stored_name(instance: models.Model, filename: str) -> str:
    return f"imports/{secrets.token_hex(16)}"


class Import(models.Model):
    class State(models.TextChoices):
        CHECKING = "checking", "Being read"
        PREVIEW = "preview", "Waiting for you"
        RUNNING = "running", "Importing"
        DONE = "done", "Done"
        FAILED = "failed", "Stopped"

    OPEN = (State.CHECKING, State.PREVIEW, State.RUNNING)

    seller = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=120)
    file = models.FileField(upload_to=stored_name, blank=True)
    photos = models.FileField(upload_to=stored_name, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING, db_index=True)
    choices = models.JSONField(default=dict, blank=True)
    """The seller's corrections to the columns, and to the `header_row`."""
    preview = models.JSONField(default=dict, blank=True)
    summary = models.JSONField(default=dict, blank=True)
    """In a preview, what would happen. From then on, what has."""
    problem = models.TextField(blank=True)
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    """Saved with each batch, so that the work resumes exactly there."""
    leased_until = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    """Since it last got any further."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        permissions = (("import_freely", "Can import without the limits for a seller"),)
        default_permissions = ()
        constraints: ClassVar = [
            models.UniqueConstraint(
                fields=("seller",),
                condition=Q(state__in=("checking", "preview", "running")),
                name="one_open_import_per_seller",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("importing:import", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.RUNNING)

    @property
    def can_start(self) -> bool:
        return self.state == self.State.PREVIEW and not self.problem and self.total > 0


class PriceChange(models.Model):
    """The start or the end of a sale that a file gave dates for."""

    listing = models.ForeignKey("market.Listing", models.CASCADE, related_name="+")
    day = models.DateField(db_index=True)
    old = MoneyColumn()
    """If the price is another by then, the seller has set it, and it stays."""
    new = MoneyColumn()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.old} to {self.new} on {self.day}"
