"""Puts items into the site's categories, and adds the few that an import may add."""

import unicodedata
from collections import Counter

from market.importing.parsing.items import Item
from market.importing.report import Report
from market.listings.attributes.services import add_category
from market.listings.models import MAX_CATEGORY, Category


def settle_categories(items: list[Item], report: Report, *, may_add: int) -> None:
    """Leaves each item at most one name: the first that is known, or its subcategory.

    The most used of the new ones are admitted first.
    """
    known = {_key(name): name for name in Category.objects.values_list("name", flat=True)}
    parents = dict(Category.objects.values_list("name", "parent__name"))
    uses = Counter(item.category[0] for item in items if item.category)
    for name, _ in uses.most_common():
        if may_add and len(name) <= MAX_CATEGORY and _key(name) not in known:
            known[_key(name)] = name
            may_add -= 1
    for item in items:
        if item.category:
            found = [known[key] for key in map(_key, item.category) if key in known]
            children = [name for name in found if parents.get(name) == found[0]]
            item.category = ((children or found)[0],) if found else None
            if not found:
                report.note(
                    "The category is not one of this site's, so it was left out.", [item.row]
                )


def category_ids(names: set[str]) -> dict[str, int]:
    ids = dict(Category.objects.filter(name__in=names).values_list("name", "id"))
    return ids | {name: add_category(name=name).pk for name in sorted(names - ids.keys())}


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
