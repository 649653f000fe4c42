"""Giving categories the fields that Parley ships."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.text import slugify

from market.listings.attributes import standard
from market.listings.models import Attribute, Category, Listing


def add_category(*, name: str, parent: Category | None = None) -> Category:
    """With the standard fields, if its name is one that has any."""
    slug = stem = slugify(name, allow_unicode=True)[:50] or "category"
    number = 1
    while Category.objects.filter(slug=slug).exclude(name=name).exists():
        number += 1
        slug = f"{stem}-{number}"
    defaults = {"slug": slug, "parent": parent}
    category, is_new = Category.objects.get_or_create(name=name, defaults=defaults)
    inherited = set(parent.attributes.values_list("key", flat=True)) if parent else set()
    for key in standard.standard_keys(name) if is_new else ():
        if key not in inherited:
            shipped = standard.standard_fields()[key]
            category.attributes.add(Attribute.objects.get_or_create(key=key, defaults=shipped)[0])
    return category


@transaction.atomic
def add_standard_categories() -> int:
    """Those that the store lacks. What it has is left as it is."""
    known = {category.name.casefold(): category for category in Category.objects.all()}
    missing = [name for name in standard.CATEGORIES if name.casefold() not in known]
    for name in sorted(missing, key=standard.PARENTS.__contains__):
        parent = known.get(standard.PARENTS.get(name, "").casefold())
        is_top = parent and not parent.parent_id
        known[name.casefold()] = add_category(name=name, parent=parent if is_top else None)
    return len(missing)


def reread_listings(*, categories: Iterable[Category]) -> None:
    """Search and the chat's prompt notice a category's change by its listings' `updated_at`."""
    within = Category.objects.filter(
        Q(pk__in=(ids := [category.pk for category in categories])) | Q(parent__in=ids)
    )
    Listing.objects.filter(category__in=within).update(updated_at=timezone.now())
