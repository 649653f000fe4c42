"""The browse page's filters for a category's fields: links for choices, and a range for numbers."""

from collections.abc import Callable
from dataclasses import dataclass

from market.browsing.facet_links import Link
from market.browsing.forms import ENDS, bound_text
from market.listings.attributes.filters import Filter
from market.listings.attributes.schema import Schema
from market.listings.models import Attribute
from market.search import Facets, Search


@dataclass(frozen=True)
class FieldFilter:
    attribute: Attribute
    links: list[Link]
    ends: list[tuple[str, str, str]]
    """The name, label and value of each of a range's two inputs."""


def field_filters(
    search: Search, facets: Facets, url_of: Callable[[Search], str]
) -> list[FieldFilter]:
    schema = Schema.read() if facets.fields else Schema()
    applied = list(map(Filter.parse, search.fields))

    def link(attribute: Attribute, text: str, count: int) -> Link:
        own = (it for it in applied if it.key == attribute.key)
        same = [it for it in own if str(it.value(schema)).casefold() == text.casefold()]
        added = [] if same else [Filter.of(attribute, "=", text)]
        fields = tuple(str(it) for it in (*applied, *added) if it not in same)
        return Link(text, url_of(search.but(fields=fields)), count, bool(same))

    shown = []
    for attribute, counts in facets.fields.items():
        order = [name for name in attribute.choice_names if name in counts] or sorted(counts)
        ends = [
            (f"{end}.{attribute.key}", label, bound_text(applied, attribute.key, sign, schema))
            for end, (label, sign) in ENDS.items()
            if attribute.is_numeric
        ]
        if ends or order:
            links = [link(attribute, text, counts[text]) for text in order]
            shown.append(FieldFilter(attribute, links, ends))
    return shown
