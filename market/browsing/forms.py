"""Reads a search from the browse page's address, or from a saved search."""

from collections.abc import Iterable
from typing import Any

from django import forms

from market.core.errors import Refused
from market.core.forms import LineField, MoneyField
from market.core.text import one_line
from market.listings.attributes.filters import MAX_FILTER, MAX_FILTERS, Filter
from market.listings.attributes.schema import Schema
from market.listings.attributes.values import plain
from market.listings.forms import PlaceInput
from market.listings.models import MAX_PLACE, Listing
from market.places import MAX_TOWN
from market.places.distances import Unit
from market.search import DEFAULT_RADIUS_KM, MAX_QUERY_LENGTH, OR_BETTER, Search

MAX_PHRASES = 10
MAX_RADIUS_KM = 20_100
"""No two places on Earth are farther apart."""
ENDS = {"min": ("From", ">"), "max": ("To", "<")}
"""A field's range is typed into `min.KEY` and `max.KEY`."""


def bound_text(filters: Iterable[Filter], key: str, sign: str, schema: Schema) -> str:
    """What the input for one end of a range holds."""
    own = (each.value(schema) for each in filters if (each.key, each.operator[0]) == (key, sign))
    return next((plain(value) for value in own if value is not None), "")


class LinesField(forms.Field):
    """A parameter that may be given several times."""

    widget = forms.MultipleHiddenInput
    hidden_widget = forms.MultipleHiddenInput

    def __init__(self, *, max_length: int, label: str, most: int = MAX_PHRASES) -> None:
        super().__init__(required=False, label=label)
        self.max_length, self.most = max_length, most

    def to_python(self, value: Any) -> tuple[str, ...]:
        lines = map(one_line, [value] if isinstance(value, str) else value or ())
        return tuple(dict.fromkeys(filter(None, lines)))

    def validate(self, value: tuple[str, ...]) -> None:
        if len(value) > self.most:
            raise forms.ValidationError(f"Give at most {self.most}.")
        if any(len(line) > self.max_length for line in value):
            raise forms.ValidationError(f"Each can have at most {self.max_length} characters.")


class BrowseForm(forms.Form):
    q = LineField(max_length=MAX_QUERY_LENGTH, required=False, label="Search")
    literal = forms.BooleanField(required=False, widget=forms.HiddenInput)
    """`q` is all the thing's name, with no budget or "not" to be read from it."""
    required = LinesField(max_length=MAX_QUERY_LENGTH, label="Required words")
    excluded = LinesField(max_length=MAX_QUERY_LENGTH, label="Excluded words")
    was = LineField(required=False, widget=forms.HiddenInput)
    """The `q` that the last three came with. They do not carry over to other words."""
    category = LineField(max_length=60, required=False)
    field = LinesField(max_length=MAX_FILTER, label="Filters", most=MAX_FILTERS)
    unstated = forms.BooleanField(required=False, widget=forms.HiddenInput)
    min_price = MoneyField(required=False, label="Min price")
    max_price = MoneyField(required=False, label="Max price")
    condition = forms.ChoiceField(
        choices=[(name, name) for name in (*Listing.Condition.values, *OR_BETTER)], required=False
    )
    place = LineField(max_length=MAX_PLACE, required=False)
    near = LinesField(max_length=MAX_TOWN, label="Near")
    radius_km = forms.FloatField(
        required=False, min_value=0, max_value=MAX_RADIUS_KM, label="Distance"
    )
    ships = forms.BooleanField(required=False, widget=forms.HiddenInput)
    sort = forms.ChoiceField(
        required=False,
        label="Sort by",
        choices=[
            ("", "Best match"),
            ("newest", "Newest"),
            ("price_asc", "Lowest price"),
            ("price_desc", "Highest price"),
            ("distance", "Nearest"),
        ],
    )

    def clean_field(self) -> tuple[str, ...]:
        """One whose field is gone is kept, so that a saved search does not widen by itself."""
        ends = [name.partition(".") for name in self.data if name.startswith(("min.", "max."))]
        schema = Schema.read() if ends else Schema()
        try:
            filters = list(map(Filter.parse, self.cleaned_data["field"]))
            for end, _, key in ends:
                sign, typed = ENDS[end][1], one_line(self.data[f"{end}.{key}"])
                if typed != bound_text(filters, key, sign, schema):
                    filters = [it for it in filters if (it.key, it.operator[0]) != (key, sign)]
                    filters += [Filter(key, f"{sign}=", typed).checked(schema)] if typed else []
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        self.fields["field"].validate(written := tuple(map(str, filters)))
        return written

    def clean(self) -> None:
        data = self.cleaned_data
        if "was" in self.data and data.get("was") != data.get("q"):
            data |= {"literal": False, "required": (), "excluded": ()}
        search = self.search()
        low, high = search.min_price, search.max_price
        if low is not None and high is not None and low > high:
            self.add_error("max_price", "This is below the minimum price.")

    def search(self) -> Search:
        """Of the fields that are valid."""
        data = self.cleaned_data
        given = {
            name: data[name] for name in Search.model_fields if data.get(name) not in (None, "")
        }
        given["fields"] = data.get("field", ())
        if not given["fields"]:
            given.pop("unstated", None)
        if not given.get("near"):
            given.pop("radius_km", None)
        text = data.get("q", "")
        return Search(query=text, **given) if data.get("literal") else Search.parse(text, **given)

    def near_input(self) -> str:
        """For the first place. Any others are `unseen`."""
        attrs = {"id": "id_near", "maxlength": MAX_TOWN, "placeholder": "Town or postcode"}
        first = next(iter(self.cleaned_data.get("near", ())), "")
        return PlaceInput(attrs).render("near", first)

    def radii(self, unit: Unit) -> list[tuple[str, str, bool]]:
        """The distances to choose from: each one's value, its label and whether it is chosen."""
        given = self.cleaned_data.get("radius_km")
        chosen = DEFAULT_RADIUS_KM if given is None else given
        return [
            (
                "" if km == DEFAULT_RADIUS_KM else f"{km:g}",
                f"Within {unit.write_radius(km)}" if km else "In that town",
                km == chosen,
            )
            for km in sorted({0, chosen, *unit.radii_km})
        ]

    def unseen(self) -> list[tuple[str, str]]:
        """What has no control of its own, and is sent along in hidden inputs."""
        data = self.cleaned_data
        pairs = [(name, each) for name in ("required", "excluded") for each in data.get(name, ())]
        pairs += [("literal", "on")] if data.get("literal") else []
        pairs += [("was", data.get("q", ""))] if pairs else []
        pairs += [("field", each) for each in data.get("field", ())]
        pairs += [("unstated", "on")] if data.get("unstated") else []
        pairs += [("near", each) for each in data.get("near", ())[1:]]
        pairs += [
            (name, data[name]) for name in ("category", "condition", "place") if data.get(name)
        ]
        return pairs + ([("ships", "on")] if data.get("ships") else [])
