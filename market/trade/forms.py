from django import forms

from market.forms import MoneyField, ParagraphsField


class NoteForm(forms.Form):
    note = ParagraphsField(max_length=1000, required=False, label="Your note")


class CheckoutForm(NoteForm):
    price = MoneyField(widget=forms.HiddenInput)
