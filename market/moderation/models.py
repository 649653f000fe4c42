from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from market.listings.models import Listing

MAX_NOTE_LENGTH = 1000
MAX_LIST_LENGTH = 50_000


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
        APPROVE = "approve", "Approved"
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
    listing_text = models.TextField(blank=True)
    """As it was when reported."""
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

    @property
    def outcome(self) -> str:
        """For the reporter, who is not told the moderator's reason."""
        if self.decision is None:
            return "A moderator has yet to look at it."
        if self.decision.action == Decision.Action.REMOVE:
            return "A moderator removed the listing."
        if self.decision.action != Decision.Action.BAN:
            return "A moderator looked into it and took no action."
        if self.listing_title:
            return "A moderator banned the seller, and the listing is off the site."
        return "A moderator banned the account."


class Ban(models.Model):
    """A ban that is in force."""

    person = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="ban")
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="ban")

    def __str__(self) -> str:
        return f"Ban {self.pk}"


class BannedAddress(models.Model):
    """An e-mail address that a ban covers. It outlasts the account."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="addresses")
    digest = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return f"Banned address {self.pk}"


class Removal(models.Model):
    """A listing that is out of sight, by a decision about it or by its seller's ban."""

    listing = models.OneToOneField(Listing, models.CASCADE, related_name="removal")
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="removals")
    status_before = models.CharField(max_length=12, choices=Listing.Status)

    def __str__(self) -> str:
        return f"Removal {self.pk}"


class Hold(models.Model):
    """Why a listing is held for review, or last was."""

    listing = models.OneToOneField(Listing, models.CASCADE, primary_key=True, related_name="hold")
    findings = models.JSONField(default=list)
    """Each is a reason, and the phrases that gave it."""
    is_first = models.BooleanField(default=False)
    is_unseen = models.BooleanField(default=False)
    """It has never been public, so it will be new when it is."""
    status_after = models.CharField(max_length=12, default=Listing.Status.ACTIVE.value)
    approved_words = models.CharField(max_length=64, blank=True)
    """A digest of the text that a moderator approved."""
    held_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Hold {self.pk}"

    @property
    def reasons(self) -> list[str]:
        found = [
            f"{reason}: {' with '.join(f'“{phrase}”' for phrase in phrases)}"
            for reason, phrases in self.findings
        ]
        return found + ["A first listing: this site looks at each one"] * self.is_first


class ScreeningLists(models.Model):
    """The one row that holds the operator's own lists. None means the one in lists/."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    prohibited_goods = models.TextField(null=True, blank=True)  # noqa: DJ001
    scam_signs = models.TextField(null=True, blank=True)  # noqa: DJ001
    harmless_phrases = models.TextField(null=True, blank=True)  # noqa: DJ001

    class Meta:
        verbose_name = verbose_name_plural = "prohibited goods and scam signs"
        constraints: ClassVar = [
            models.CheckConstraint(condition=Q(id=1), name="screening_lists_have_one_row")
        ]

    def __str__(self) -> str:
        return "The lists that hold a listing"
