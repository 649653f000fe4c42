from typing import ClassVar

from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse

MAX_TEXT_LENGTH = {"logo": 80, "headline": 160, "tagline": 240}
MAX_POLICY_LENGTH = 2000
MAX_PAGE_LENGTH = 60_000


class SiteText(models.Model):
    """The one row that holds the site's own wording. An empty field means the default."""

    ONLY = 1

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    logo = models.CharField("site name", max_length=MAX_TEXT_LENGTH["logo"], blank=True)
    headline = models.CharField(max_length=MAX_TEXT_LENGTH["headline"], blank=True)
    tagline = models.CharField(max_length=MAX_TEXT_LENGTH["tagline"], blank=True)

    class Meta:
        verbose_name = verbose_name_plural = "name, page text and help"
        constraints: ClassVar = [
            models.CheckConstraint(condition=models.Q(id=1), name="site_text_has_one_row")
        ]

    def __str__(self) -> str:
        return "The site's text"


class Policy(models.Model):
    """The operator's own words on a topic, in place of the default."""

    class Topic(models.TextChoices):
        PAYMENT = "payment", "Payment"
        DELIVERY = "delivery", "Pickup and delivery"
        RETURNS = "returns", "Returns"
        FEES = "fees", "Fees"
        SAFETY = "safety", "Staying safe"
        HELP = "help", "Getting around"

    topic = models.CharField(max_length=12, choices=Topic, unique=True)
    text = models.TextField(max_length=MAX_POLICY_LENGTH)

    class Meta:
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return self.get_topic_display()


class Page(models.Model):
    """A page that the operator wrote in Markdown, such as the terms."""

    CONTACT = "contact"
    """The page at this address stands above the contact form."""

    title = models.CharField(max_length=80)
    slug = models.SlugField(
        "address",
        unique=True,
        help_text="The end of its address: “terms” gives /pages/terms/. The page “contact” is "
        "shown above the contact form.",
    )
    body = models.TextField("text", max_length=MAX_PAGE_LENGTH)
    is_published = models.BooleanField(
        "published", default=True, help_text="Untick it to try the page out with “View on site”."
    )
    in_footer = models.BooleanField("linked in the footer", default=True)
    position = models.PositiveSmallIntegerField(default=0, help_text="The lowest comes first.")
    needs_consent = models.BooleanField(
        "agreed to at sign-up",
        default=False,
        help_text="New members must tick a box, and the site records when, and to which text. "
        "Anyone can read such a page, even if the site is for members only.",
    )
    for_outsiders = models.BooleanField(
        "open to non-members",
        default=False,
        help_text="Anyone can read it, even if the site is for members only.",
    )
    updated_at = models.DateTimeField("last changed", auto_now=True)

    class Meta:
        ordering = ("position", "id")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        if self.slug == self.CONTACT:
            return reverse("contact:write")
        return reverse("market:page", args=[self.slug])


class SiteSettings(models.Model):
    """The one row that holds what the operator has chosen. A store without it has the defaults."""

    ONLY = 1

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    is_closed = models.BooleanField("members only", default=False)
    email_domains = models.TextField(blank=True)
    """One a line. Whoever gets mail at one of them may join a closed community."""
    accent_colour = models.CharField(max_length=20, blank=True)
    banner_colour = models.CharField(max_length=20, blank=True)
    page_colour = models.CharField(max_length=20, blank=True)
    logo_version = models.CharField(max_length=16, blank=True, editable=False)
    icon_version = models.CharField(max_length=16, blank=True, editable=False)
    """These two change with their picture, and are empty without one."""
    logo_has_name = models.BooleanField(default=False)
    listing_days = models.PositiveSmallIntegerField(
        "days on sale",
        default=60,
        validators=[MaxValueValidator(3650)],
        help_text="After this a listing expires, unless its seller renews it. They get a reminder "
        "and three days to do so, even if you shorten the period. With 0, nothing expires.",
    )
    holds_first_listings = models.BooleanField(
        "hold every first listing",
        default=False,
        help_text="A new seller’s listings wait in the moderation queue until staff approve one. "
        "Listings that name prohibited goods or show a sign of a scam are held either way.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "settings"
        constraints: ClassVar = [
            models.CheckConstraint(condition=models.Q(id=1), name="site_settings_have_one_row")
        ]

    def __str__(self) -> str:
        return "The site's settings"


class Appearance(SiteSettings):
    """The same row, for the admin's form of the logo, the icon and the colours."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = "logo and colours"

    def __str__(self) -> str:
        return "The site's logo and colours"
