from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q

from market.listings.models import Listing

MAX_NOTE_LENGTH = 1000


class Concerning(models.Model):
    """About a person, or about one of their listings, which they may later edit or delete."""

    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    listing = models.ForeignKey(Listing, models.SET_NULL, null=True, blank=True, related_name="+")
    listing_title = models.CharField(max_length=120, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Decision(Concerning):
    """The record of what a moderator did."""

    class Action(models.TextChoices):
        DISMISS = "dismiss", "Dismissed reports"
        REMOVE = "remove", "Removed"
        RESTORE = "restore", "Restored"
        BAN = "ban", "Banned"
        UNBAN = "unban", "Unbanned"

    moderator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    note = models.TextField(max_length=MAX_NOTE_LENGTH, blank=True)

    def __str__(self) -> str:
        return f"Decision {self.pk}"


class Report(Concerning):
    """It waits in the queue until it has a decision."""

    class Reason(models.TextChoices):
        SCAM = "scam", "Scam or fraud"
        PROHIBITED = "prohibited", "Illegal, stolen or unsafe goods"
        ABUSE = "abuse", "Harassment or offensive content"
        SPAM = "spam", "Spam or misleading"
        OTHER = "other", "Something else"

    reporter = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reason = models.CharField(max_length=12, choices=Reason)
    details = models.TextField(max_length=MAX_NOTE_LENGTH, blank=True)
    decision = models.ForeignKey(
        Decision, models.PROTECT, null=True, blank=True, related_name="reports"
    )

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(
                fields=("reporter", "listing"),
                condition=Q(decision=None),
                name="one_open_report_of_a_listing",
            ),
            models.UniqueConstraint(
                fields=("reporter", "person"),
                condition=Q(decision=None, listing_title=""),
                name="one_open_report_of_a_person",
            ),
        ]

    def __str__(self) -> str:
        return f"Report {self.pk}"


class Ban(models.Model):
    """A ban that is in force."""

    person = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="ban")
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="ban")

    def __str__(self) -> str:
        return f"Ban {self.pk}"


class Removal(models.Model):
    """A listing that is out of sight, by a decision about it or by its seller's ban."""

    listing = models.OneToOneField(Listing, models.CASCADE, related_name="removal")
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="removals")
    status_before = models.CharField(max_length=12, choices=Listing.Status)

    def __str__(self) -> str:
        return f"Removal {self.pk}"
