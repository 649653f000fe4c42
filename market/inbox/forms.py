from django import forms

from market.core.errors import Refused
from market.core.forms import ParagraphsField
from market.inbox.services import MAX_LENGTH, checked_body


class MessageForm(forms.Form):
    # No maxlength attribute: a browser would silently cut a long paste.
    body = ParagraphsField(
        label="Your message",
        help_text=f"Up to {MAX_LENGTH:,} characters.",
        required=False,
        widget=forms.Textarea(attrs={"rows": 3, "dir": "auto"}),
    )

    def clean_body(self) -> str:
        try:
            return checked_body(self.cleaned_data["body"], has_photos="photos" in self.files)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
