"""The columns that hold a category's fields, such as "Mileage (km)", and what their cells say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from market.core.errors import Refused
from market.core.units import NUMBER, unit_named
from market.importing.limits import Allowance
from market.importing.parsing import vocabulary
from market.importing.parsing.columns import Choices, Layout, plain
from market.importing.report import Report
from market.listings.attributes import values
from market.listings.attributes.schema import Schema
from market.listings.attributes.standard import standard_fields
from market.listings.models import Attribute

PREFIX = "field."
"""Before a field's key, among the columns' names and as an export's heading."""


def importable_schema(allowance: Allowance) -> Schema:
    """An import that may add categories can fill the standard fields that come with them."""
    schema = Schema.read()
    shipped = standard_fields() if allowance.new_categories else {}
    coming = {key: Attribute(key=key, **each) for key, each in shipped.items()}
    return replace(schema, attributes={**coming, **schema.attributes})


def find_columns(header: Sequence[str], layout: Layout, choices: Choices, schema: Schema) -> None:
    """Adds them to the layout. One column, "Size", may serve a field of each category."""
    taken = {at for columns in layout.columns.values() for at in columns}
    # eBay's headings are "C:Brand" and "*C:Size".
    free = {
        plain(heading.lstrip("*").removeprefix("C:")): at
        for at, heading in reversed(list(enumerate(header)))
        if at not in taken
    }
    for key, attribute in schema.attributes.items():
        found = (
            at
            for name in map(
                plain, (PREFIX + key, attribute.name, *attribute.other_names.split(","))
            )
            for heading, at in free.items()
            if name and name in (heading, _unit_apart(heading, attribute)[0])
        )
        if PREFIX + key not in choices and (at := next(found, None)) is not None:
            layout.columns[PREFIX + key] = (at,)


def _unit_apart(heading: str, attribute: Attribute) -> tuple[str, str]:
    name, _, last = heading.rpartition(" ")
    if attribute.unit and unit_named(last).base == unit_named(attribute.unit).base:
        return name.removesuffix(" in"), last
    return heading, ""


class Cells:
    """Reads them for one file."""

    def __init__(self, header: Sequence[str], layout: Layout, schema: Schema) -> None:
        self._schema = schema
        self._columns: dict[int, list[tuple[Attribute, str]]] = {}
        for key, attribute in schema.attributes.items():
            for at in layout.columns.get(PREFIX + key, ())[:1]:
                unit = _unit_apart(plain(header[at]), attribute)[1]
                self._columns.setdefault(at, []).append((attribute, unit))

    def read(
        self, cells: dict[str, str], category: int | None, row: int, report: Report
    ) -> Iterator[tuple[str, str]]:
        """Keys and values as they are stored. An empty cell takes the listing's value away."""
        own = self._schema.of(category)
        for served in self._columns.values():
            read, refusals = {}, []
            for attribute, unit in [each for each in served if each[0] in own] or served:
                cell = cells[PREFIX + attribute.key]
                if vocabulary.is_placeholder(cell):
                    cell = ""
                elif (number := NUMBER.fullmatch(cell)) and not number["unit"]:
                    cell = f"{cell} {unit}"
                try:
                    read[attribute.key] = values.cleaned(attribute, cell)
                except Refused as refusal:
                    refusals.append(f"{attribute.name} was left out. {refusal}")
            if not read:
                report.note(refusals[0], [row])
            elif category and any(read.values()) and not any(it in own for it, _ in served):
                text = f"Its category has no field “{served[0][0].name}”, so that is not shown."
                report.note(text, [row])
            yield from read.items()
