"""What is for sale. These tables were made under the `market` label, and keep it."""

import re
from decimal import Decimal
from functools import cached_property
from typing import ClassVar

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from market.accounts.models import Visitor
from market.core.model_fields import MoneyColumn
from market.places import MAX_TOWN

MAX_SKU = 100
MAX_TITLE = 120
MAX_DESCRIPTION = 5000
MAX_PLACE = 120
MAX_CATEGORY = 40
MAX_FIELD_NAME = 40
MAX_VALUE = 60
VAGUE_WORDS = frozenset({"in", "number", "of", "size", "the", "type"})


class Category(models.Model):
    name = models.CharField(max_length=MAX_CATEGORY, unique=True)
    slug = models.SlugField(max_length=60, unique=True, allow_unicode=True)
    parent = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="children",
        limit_choices_to={"parent": None},
        help_text="A subcategory has its parent’s fields, and is found under it too.",
    )

    class Meta:
        app_label = "market"
        ordering = ("name",)
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        return f"{self.parent} › {self.name}" if self.parent else self.name


class Attribute(models.Model):
    """A field that listings have in some categories. Their values are `Listing.attributes`."""

    class Kind(models.TextChoices):
        CHOICE = "choice", "A choice"
        NUMBER = "number", "A number"
        YEAR = "year", "A year"
        TEXT = "text", "Text"

    name = models.CharField(max_length=MAX_FIELD_NAME)
    key = models.SlugField(
        max_length=MAX_FIELD_NAME,
        unique=True,
        allow_unicode=True,
        help_text="Its name in addresses, exports and the API. It never changes.",
    )
    kind = models.CharField(max_length=8, choices=Kind)
    choices = models.TextField(
        max_length=5000,
        blank=True,
        help_text="One on each line. Other spellings follow “=”, as in “M = Medium, Med”. To "
        "rename a choice, keep its old name as such a spelling.",
    )
    unit = models.CharField(
        max_length=12, blank=True, help_text="One word, such as miles, cm, GB or seats."
    )
    usual_from = models.PositiveIntegerField(null=True, blank=True)
    usual_to = models.PositiveIntegerField(
        null=True,
        blank=True,
        help_text="A figure outside this range is not read from a title or description. "
        "A seller can still enter it.",
    )
    other_names = models.CharField(
        max_length=200,
        blank=True,
        help_text="Words that also mean it in a listing, a column’s heading or the chat, such "
        "as “miles, odometer”.",
    )
    categories = models.ManyToManyField(Category, blank=True, related_name="attributes")
    position = models.PositiveSmallIntegerField(default=500, help_text="Lower comes first.")

    class Meta:
        app_label = "market"
        ordering = ("position", "key")
        verbose_name = "field"

    def __str__(self) -> str:
        return self.name

    @property
    def is_numeric(self) -> bool:
        return self.kind in (self.Kind.NUMBER, self.Kind.YEAR)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def in_a_sentence(self) -> str:
        return self.name.lower() if self.name[1:].islower() else self.name

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Any of which names it. The "size" of "Frame size" does not."""
        own, others = (
            re.findall(r"[^\W\d_]+", it.casefold()) for it in (self.name, self.other_names)
        )
        return (*([word for word in own if word not in VAGUE_WORDS] or own), *others)

    @cached_property
    def choice_lines(self) -> list[list[str]]:
        """Each choice, followed by its other spellings."""
        lines = (line.partition("=") for line in self.choices.splitlines())
        spelt = ([" ".join(each.split()) for each in (a, *b.split(","))] for a, _, b in lines)
        return [list(filter(None, line)) for line in spelt if any(line)]

    @property
    def choice_names(self) -> list[str]:
        return [line[0] for line in self.choice_lines]

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The choices, by every spelling in lower case."""
        return {each.casefold(): line[0] for line in self.choice_lines for each in line}

    def is_usual(self, value: Decimal) -> bool:
        return (self.usual_from or 0) <= value and (self.usual_to is None or value <= self.usual_to)


class Listing(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft", "Draft"
        HELD = "held", "Held for review"
        ACTIVE = "active", "For sale"
        RESERVED = "reserved", "Reserved"
        SOLD = "sold", "Sold"
        WITHDRAWN = "withdrawn", "Withdrawn"
        EXPIRED = "expired", "Expired"
        REMOVED = "removed", "Removed by a moderator"

    PUBLIC = (Status.ACTIVE, Status.RESERVED, Status.SOLD)
    """In any other status, a listing is seen only by its seller."""

    class Condition(models.TextChoices):
        NEW = "new", "New"
        LIKE_NEW = "like_new", "Like new"
        GOOD = "good", "Good"
        FAIR = "fair", "Fair"
        FOR_PARTS = "for_parts", "For parts"

    seller = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="listings")
    sku = models.CharField("SKU", max_length=MAX_SKU, blank=True)
    title = models.CharField(max_length=MAX_TITLE)
    description = models.TextField(max_length=MAX_DESCRIPTION, blank=True)
    price: "MoneyColumn[Decimal | None, Decimal]" = MoneyColumn(  # type: ignore[assignment]
        null=True, blank=True, validators=[MinValueValidator(0)]
    )
    """A constraint lets only a draft go without, so it is typed as always there."""
    category = models.ForeignKey(
        Category, models.SET_NULL, null=True, blank=True, related_name="listings"
    )
    attributes = models.JSONField(default=dict, blank=True, editable=False)
    """What the seller filled in, by key. `Schema.facts` reads it."""
    condition = models.CharField(max_length=12, choices=Condition, blank=True)
    pickup_place = models.CharField(max_length=MAX_PLACE, blank=True)
    """The seller's own words. The next four fields are `market.listings.places.locate` of them."""
    town = models.CharField(max_length=MAX_TOWN, blank=True, editable=False)
    town_key = models.CharField(max_length=16, blank=True, editable=False)
    latitude = models.FloatField(null=True, blank=True, editable=False)
    longitude = models.FloatField(null=True, blank=True, editable=False)
    """Of the town or postcode, never of an address."""
    shipping_price = MoneyColumn(null=True, blank=True, validators=[MinValueValidator(0)])
    """None when the seller does not ship it."""
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(default=timezone.now, editable=False)
    """Set anew when a draft is published. Relisting keeps it, so it wins no top spot."""
    renewed_at = models.DateTimeField(default=timezone.now, editable=False)
    """When its time on sale began, or began again."""
    reminded_at = models.DateTimeField(null=True, blank=True, editable=False)
    """When its seller was last told that it will expire, or has."""
    is_featured = models.BooleanField(
        "featured", default=False, help_text="It is shown first on the home page, and marked so."
    )
    updated_at = models.DateTimeField(auto_now=True, db_index=True)

    class Meta:
        app_label = "market"
        indexes = (
            models.Index(fields=("status", "-published_at", "-id"), name="listing_newest"),
            models.Index(fields=("status", "id"), name="listing_oldest"),
            models.Index(
                fields=("status", "category", "-published_at", "-id"), name="listing_by_category"
            ),
            models.Index(fields=("status", "pickup_place"), name="listing_by_place"),
            models.Index(
                fields=("id",), condition=Q(latitude__isnull=False), name="listing_placed"
            ),
            models.Index(fields=("id",), condition=Q(is_featured=True), name="listing_featured"),
            models.Index(
                fields=("seller", "-published_at", "-id", "status"), name="listing_by_seller"
            ),
        )
        constraints: ClassVar = [
            models.CheckConstraint(condition=Q(price__gte=0), name="listing_price_not_negative"),
            models.CheckConstraint(
                condition=Q(price__isnull=False) | Q(status="draft"),
                name="listing_priced_unless_draft",
                violation_error_message="Only a draft can be without a price.",
            ),
            models.CheckConstraint(
                condition=Q(shipping_price__gte=0), name="listing_shipping_not_negative"
            ),
            models.UniqueConstraint(
                fields=("seller", "sku"), condition=~Q(sku=""), name="listing_sku_per_seller"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("market:listing", args=[self.pk])

    def clean(self) -> None:
        # The admin's form has no status, and so skips the constraint that says the same.
        price: Decimal | None = self.price
        if price is None and not self.is_draft:
            raise ValidationError({"price": "Only a draft can be without a price."})

    @property
    def is_for_sale(self) -> bool:
        return self.status == self.Status.ACTIVE

    @property
    def is_draft(self) -> bool:
        return self.status == self.Status.DRAFT

    @property
    def is_held(self) -> bool:
        return self.status == self.Status.HELD

    @property
    def is_removed(self) -> bool:
        return self.status == self.Status.REMOVED

    @property
    def is_public(self) -> bool:
        return self.status in self.PUBLIC

    @property
    def ships(self) -> bool:
        return self.shipping_price is not None

    @property
    def has_unknown_place(self) -> bool:
        return bool(self.pickup_place and not self.town)

    @property
    def cover(self) -> "Photo | None":
        # Not .first(), which would bypass a prefetch.
        return next(iter(self.photos.all()), None)


class ViewCount(models.Model):
    """Apart from its listing, since a write there makes the search index read it again."""

    listing = models.OneToOneField(Listing, models.CASCADE, primary_key=True)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        app_label = "market"

    def __str__(self) -> str:
        return f"{self.count} views"


class Photo(models.Model):
    """A listing's picture. Until its form is saved it has no listing, only an uploader."""

    listing = models.ForeignKey(
        Listing, models.CASCADE, null=True, blank=True, related_name="photos"
    )
    uploader = models.ForeignKey(
        Visitor, models.SET_NULL, null=True, blank=True, related_name="uploads"
    )
    image = models.FileField(db_index=True)
    thumbnail = models.FileField()
    position = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "market"
        ordering = ("position", "id")

    def __str__(self) -> str:
        return f"Photo {self.pk}"

    @property
    def url(self) -> str:
        return reverse("market:photo", args=[self.image.name])

    @property
    def thumbnail_url(self) -> str:
        return reverse("market:photo", args=[self.thumbnail.name])
