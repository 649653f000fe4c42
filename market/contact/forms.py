from django import forms

from market.contact.models import MAX_BODY
from market.core.forms import ParagraphsField


class EnquiryForm(forms.Form):
    email = forms.EmailField(
        label="Your email address",
        max_length=254,
        help_text="Only for our answer.",
        widget=forms.EmailInput(attrs={"autocomplete": "email"}),
    )
    body = ParagraphsField(
        label="Message",
        max_length=MAX_BODY,
        widget=forms.Textarea(attrs={"rows": 7, "dir": "auto"}),
    )
