"""Which fields each category has, and a listing's values for them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from django.db.models import F

from market.listings.attributes import values
from market.listings.attributes.stated import stated_values
from market.listings.models import Attribute, Category, Listing


@dataclass(frozen=True)
class Fact:
    attribute: Attribute
    value: values.Value
    is_given: bool
    """The seller filled the field in. Otherwise the title or description states it."""

    @property
    def text(self) -> str:
        return values.shown(self.attribute, self.value)


@dataclass(frozen=True)
class Schema:
    """Read once for a page or a batch, however many listings it has."""

    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    """By key, in the operator's order."""
    links: frozenset[tuple[int | None, str]] = frozenset()
    """A category's id, and the key of a field that it was given."""
    parents: Mapping[int | None, int | None] = field(default_factory=dict)
    _by_category: dict[int | None, list[Attribute]] = field(default_factory=dict, init=False)

    @classmethod
    def read(cls) -> Self:
        rows = list(Attribute.objects.annotate(category_id=F("categories")))
        children = (
            Category.objects.filter(parent__isnull=False) if rows else Category.objects.none()
        )
        return cls(
            {each.key: each for each in rows},
            frozenset((each.category_id, each.key) for each in rows if each.category_id),
            dict(children.values_list("pk", "parent")),
        )

    def of(self, category: int | None) -> list[Attribute]:
        """Its own fields and its parent's."""
        if category not in self._by_category:
            owners = (category, self.parents.get(category))
            self._by_category[category] = [
                attribute
                for key, attribute in self.attributes.items()
                if any((owner, key) in self.links for owner in owners)
            ]
        return self._by_category[category]

    def of_any(self, categories: Iterable[int | None]) -> list[Attribute]:
        keys = {attribute.key for category in categories for attribute in self.of(category)}
        return [attribute for key, attribute in self.attributes.items() if key in keys]

    def categories_with(self, key: str) -> set[int | None]:
        owners = {category for category, each in self.links if each == key}
        return owners | {child for child, parent in self.parents.items() if parent in owners}

    def facts(self, listing: Listing) -> list[Fact]:
        return self.facts_in(
            listing.category_id, listing.attributes, listing.title, listing.description
        )

    def facts_in(
        self, category: int | None, stored: Mapping[str, str], title: str, description: str
    ) -> list[Fact]:
        attributes = self.of(category)
        given = {
            each.key: value
            for each in attributes
            if (value := values.read_or_none(each, stored.get(each.key))) is not None
        }
        is_open = any(each.key not in given and each.kind != each.Kind.TEXT for each in attributes)
        known = (stated_values(attributes, title, description) if is_open else {}) | given
        return [Fact(a, known[a.key], a.key in given) for a in attributes if a.key in known]

    def with_attribute(self, attribute: Attribute, categories: Iterable[Category]) -> Self:
        links = {link for link in self.links if link[1] != attribute.key}
        links |= {(category.pk, attribute.key) for category in categories}
        attributes = {**self.attributes, attribute.key: attribute}
        return replace(self, attributes=attributes, links=frozenset(links))

    def with_category(self, pk: int, parent: int | None, keys: Collection[str]) -> Self:
        links = {link for link in self.links if link[0] != pk} | {(pk, key) for key in keys}
        return replace(self, links=frozenset(links), parents={**self.parents, pk: parent})

    def hidden_by(self, after: "Schema") -> Counter[str]:
        """The sellers' values that are shown now, and would not be: "Size: XL", and how often."""
        filled = Listing.objects.exclude(attributes={}).values_list("category", "attributes")
        uses = Counter(
            (pk, key, text) for pk, stored in filled.iterator() for key, text in stored.items()
        )
        hidden = Counter[str]()
        for (category, key, text), count in uses.items():
            if self._shows(category, key, text) and not after._shows(category, key, text):
                hidden[f"{self.attributes[key].name}: {text}"] += count
        return hidden

    def _shows(self, category: int | None, key: str, text: str) -> bool:
        own = (each for each in self.of(category) if each.key == key)
        return any(values.read_or_none(each, text) is not None for each in own)
