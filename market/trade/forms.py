from decimal import Decimal
from typing import Any

from django import forms

from market.core.forms import MoneyField, ParagraphsField
from market.core.money import currency_symbol
from market.core.text import one_line, paragraphs
from market.trade.models import MAX_ADDRESS, MAX_NOTE, Order
from market.trade.services.checkout import Shipping, Wording
from market.trade.services.reviews import RATINGS


def _short_box(**attrs: str) -> forms.Textarea:
    return forms.Textarea(attrs={"rows": 3, "dir": "auto", **attrs})


class NoteForm(forms.Form):
    note = ParagraphsField(max_length=MAX_NOTE, required=False, widget=_short_box())

    def typed(self) -> dict[str, str]:
        """What was sent, right or wrong, to keep while the visitor signs in."""
        return {name: paragraphs(self.data.get(name, ""))[: 2 * MAX_NOTE] for name in self.fields}


class CheckoutForm(NoteForm):
    price = MoneyField()
    shipping_price = MoneyField(required=False)
    title = forms.CharField(required=False)
    pickup_place = forms.CharField(required=False)
    details = forms.CharField(required=False)
    delivery = forms.ChoiceField(
        choices=[("pickup", "Pickup"), ("shipping", "Shipping")], required=False
    )
    address = ParagraphsField(
        max_length=MAX_ADDRESS,
        required=False,
        label="Shipping address",
        help_text="Only for shipping. Nobody but you and the seller sees it.",
        widget=_short_box(autocomplete="street-address"),
    )
    payment = forms.ChoiceField(choices=Order.Payment.choices, required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("delivery") != "shipping":
            return
        if self.cleaned_data.get("address") == "":
            self.add_error("address", "Give the address to ship it to.")
        if self.cleaned_data.get("shipping_price") is None:
            self.add_error("shipping_price", "The shipping price is missing.")

    def wording(self) -> Wording | None:
        """As the page showed it. A script may send the prices alone."""
        if not self.cleaned_data.get("details"):
            return None
        names = ("title", "pickup_place", "details")
        return Wording(*(one_line(self.cleaned_data.get(name, "")) for name in names))

    def shipping(self) -> Shipping | None:
        """Of a form that may have errors elsewhere."""
        shown: Decimal | None = self.cleaned_data.get("shipping_price")
        if self.cleaned_data.get("delivery") != "shipping" or shown is None:
            return None
        return Shipping(self.cleaned_data.get("address", ""), shown)


class OfferForm(NoteForm):
    amount = MoneyField(error_messages={"required": "Name an amount."})

    def __init__(self, *args: Any, label: str = "Your offer", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["amount"].label = f"{label} ({currency_symbol()})"


class ReviewForm(forms.Form):
    rating = forms.TypedChoiceField(
        choices=[(stars, stars) for stars in RATINGS],
        coerce=int,
        error_messages={"required": "Choose from 1 to 5 stars."},
    )
    text = ParagraphsField(
        max_length=MAX_NOTE, required=False, label="Your review", widget=_short_box()
    )


class InstructionsForm(forms.Form):
    text = ParagraphsField(
        max_length=MAX_NOTE,
        required=False,
        label="Payment instructions",
        help_text="A bank account or a payment app’s name, say. Leave it empty to take only cash.",
    )
