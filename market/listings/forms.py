"""The forms read and check what people type. The rules are in `services`."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.urls import reverse_lazy

from market.core.errors import Refused
from market.core.forms import LineField, MoneyField, ParagraphsField
from market.core.money import currency_symbol
from market.core.text import paragraphs
from market.listings.attributes import values
from market.listings.attributes.schema import Schema
from market.listings.models import (
    MAX_DESCRIPTION,
    MAX_PLACE,
    MAX_TITLE,
    MAX_VALUE,
    Attribute,
    Category,
    Listing,
)
from market.listings.queries import category_tree
from market.listings.services import NEEDS_PRICE, Details


class PlaceInput(forms.TextInput):
    """Suggests towns as it is typed in. Its page needs a `<datalist id="places">`."""

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        suggesting = {
            "dir": "auto",
            "list": "places",
            "hx-get": reverse_lazy("market:places"),
            "hx-trigger": "input changed delay:200ms",
            "hx-target": "#places",
            "hx-sync": "this:replace",
        }
        super().__init__(suggesting | (attrs or {}))


class CategoryField(forms.ModelChoiceField[Category]):
    def __init__(self, **options: Any) -> None:
        super().__init__(category_tree(), **options)

    def label_from_instance(self, obj: Category) -> str:
        return obj.path


class CategoriesField(CategoryField, forms.ModelMultipleChoiceField[Category]):
    widget = forms.CheckboxSelectMultiple


class ListingForm(forms.Form):
    title = LineField(
        max_length=MAX_TITLE,
        widget=forms.TextInput(attrs={"dir": "auto", "autocomplete": "off"}),
        error_messages={"required": "Say what you are selling."},
    )
    price = MoneyField(error_messages={"required": NEEDS_PRICE})
    description = ParagraphsField(
        max_length=MAX_DESCRIPTION,
        required=False,
        help_text="Size, age, what is included, any marks.",
    )
    category = CategoryField(required=False, empty_label="None")
    condition = forms.ChoiceField(
        choices=[("", "Not stated"), *Listing.Condition.choices], required=False
    )
    pickup_place = LineField(
        max_length=MAX_PLACE,
        required=False,
        widget=PlaceInput,
        help_text="A town or postcode. Everyone sees it, so keep your address for the buyer.",
    )
    shipping_price = MoneyField(
        required=False, help_text="Leave it empty for pickup only. 0 means that you ship for free."
    )

    def __init__(self, *args: Any, needs_price: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["price"].label = f"Price ({currency_symbol()})"
        self.fields["price"].required = needs_price
        self.fields["shipping_price"].label = f"Shipping ({currency_symbol()})"
        self.schema = Schema.read()
        self.attributes = {f"field.{key}": each for key, each in self.schema.attributes.items()}
        self.fields |= {name: _form_field(each) for name, each in self.attributes.items()}

    def show_values_of(self, listing: Listing) -> None:
        """One that its text states is only hinted at, so that it goes on following the text."""
        for fact in self.schema.facts(listing):
            name, text = f"field.{fact.attribute.key}", values.plain(fact.value)
            if fact.is_given:
                self.initial = {**self.initial, name: text}
            else:
                self.fields[name].help_text = f"Your text says {fact.text}."

    def applicable(self) -> list[Attribute]:
        chosen = str(self["category"].value())
        return self.schema.of(int(chosen)) if chosen.isdecimal() and len(chosen) < 19 else []

    def category_fields(self) -> list[tuple[forms.BoundField, str, bool]]:
        """Each with the ids of the categories that have it, and whether the chosen one does."""
        applicable = self.applicable()
        return [
            (self[name], " ".join(map(str, self.schema.categories_with(it.key))), it in applicable)
            for name, it in self.attributes.items()
        ]

    def clean(self) -> None:
        data, applicable, given = self.cleaned_data, self.applicable(), {}
        for name, attribute in self.attributes.items():
            typed = data.pop(name, "")
            try:
                if attribute in applicable and typed:
                    given[attribute.key] = values.cleaned(attribute, typed)
            except Refused as refusal:
                self.add_error(name, str(refusal))
        data["attributes"] = given

    def typed(self) -> dict[str, Any]:
        return {name: paragraphs(self.data.get(name, "")) for name in self.fields}

    def unchecked(self) -> "ListingForm":
        """The same text without its errors, for a seller who has not finished."""
        return ListingForm(initial=self.typed())

    def details(self) -> Details:
        return Details(**self.cleaned_data)


def _form_field(attribute: Attribute) -> forms.Field:
    """It checks nothing itself, since it counts only if the chosen category has it."""
    widget: forms.Widget
    if attribute.kind == Attribute.Kind.CHOICE:
        names = attribute.choice_names
        widget = forms.Select(choices=[("", "Not stated"), *zip(names, names, strict=True)])
    else:
        keys = {"inputmode": "decimal"} if attribute.is_numeric else {"dir": "auto"}
        widget = forms.TextInput({"autocomplete": "off", "maxlength": MAX_VALUE, **keys})
    return LineField(label=attribute.label, required=False, widget=widget)


class PriceForm(forms.Form):
    price = MoneyField(error_messages={"required": NEEDS_PRICE})

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["price"].label = f"New price ({currency_symbol()})"


def linked_fields(query: QueryDict) -> dict[str, str]:
    """What a link to the listing form puts in it."""
    names = (name for name in ListingForm.base_fields if name in query and name != "category")
    return {name: paragraphs(query.get(name, "")) for name in names}


def readable_fields(query: QueryDict) -> dict[str, Any]:
    """The same, each as the form reads it, or None where the form would refuse it."""
    form = ListingForm(typed := linked_fields(query))
    form.is_valid()
    return {name: form.cleaned_data.get(name) for name in typed}
