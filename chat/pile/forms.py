import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django import forms

from chat.pile.models import Item
from chat.pile.parsing.contact import REMOVED
from chat.pile.services.pasting import MAX_CHARACTERS, MAX_ITEMS
from market.core.forms import LineField, MoneyField, ParagraphsField
from market.core.money import plain_amount
from market.listings.models import MAX_DESCRIPTION, MAX_PLACE, MAX_TITLE, Category, Listing

EXAMPLE = """\
Oak desk, 120 cm - $90
4 dining chairs, $15 each
Moving boxes, free

Trek road bike
56 cm frame, new tyres last spring.
$480 obo"""


class PasteForm(forms.Form):
    # No maxlength: a browser would cut a long paste short without a word.
    text = ParagraphsField(
        label="Your list",
        widget=forms.Textarea(attrs={"rows": 14, "dir": "auto", "placeholder": EXAMPLE}),
        help_text=(
            "One thing a line, or an empty line between adverts. "
            f"Up to {MAX_ITEMS} things and {MAX_CHARACTERS:,} characters. "
            "Paste an updated list to change prices, or to mark things SOLD."
        ),
        error_messages={"required": "Paste your list first."},
    )
    pickup_place = LineField(
        max_length=MAX_PLACE,
        required=False,
        widget=forms.TextInput(attrs={"dir": "auto"}),
        help_text="A town or area, for all of them. Everyone sees it.",
    )


class SplitForm(forms.Form):
    text = ParagraphsField(
        label="Its text",
        # With room for the lines of dashes.
        max_length=MAX_DESCRIPTION + 1000,
        widget=forms.Textarea(attrs={"rows": 14, "dir": "auto"}),
        help_text="Type --- on a line of its own, where each new draft begins.",
    )
    opened = ParagraphsField(required=False, widget=forms.HiddenInput)


class RowForm(forms.Form):
    """One draft in the table. It is bound only when the seller has changed it."""

    title = LineField(max_length=MAX_TITLE, error_messages={"required": "Give it a title."})
    price = MoneyField(required=False)
    category = forms.CharField(required=False)

    def __init__(
        self,
        item: Item,
        listing: Listing,
        categories: Mapping[str, Category],
        data: Mapping[str, Any] | None = None,
    ) -> None:
        initial = {
            "title": listing.title,
            "price": "" if listing.price is None else plain_amount(listing.price),
            "category": str(listing.category_id or ""),
        }
        super().__init__(data, initial=initial, prefix=str(item.pk))
        self.item, self.listing, self._categories = item, listing, categories
        self.ticked, self.problem = False, ""

    def clean_category(self) -> Category | None:
        chosen = self.cleaned_data["category"]
        if chosen and chosen not in self._categories:
            raise forms.ValidationError("That category is gone. Choose another.")
        return self._categories.get(chosen)

    @cached_property
    def typed(self) -> dict[str, Any]:
        return {name: self[name].value() or "" for name in self.fields}

    def stamp(self, name: str) -> str:
        """The page sends it back, so that a field left alone undoes no edit made elsewhere."""
        return f"{self.item.pk}:{zlib.crc32(f'{name}={self.typed[name]}'.encode()):x}"

    @cached_property
    def edited(self) -> list[str]:
        return [name for name in self.fields if self.typed[name] != self.initial[name]]

    @property
    def lost_contact(self) -> bool:
        return REMOVED in self.listing.description
