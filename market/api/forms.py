from datetime import timedelta

from django import forms

from market.api.models import MAX_NAME, Scope
from market.core.forms import LineField


class TokenForm(forms.Form):
    name = LineField(
        max_length=MAX_NAME,
        help_text="Say what will use it, so that you know which to revoke.",
        widget=forms.TextInput(attrs={"dir": "auto", "autocomplete": "off"}),
        error_messages={"required": "Give the token a name."},
    )
    scopes = forms.MultipleChoiceField(
        choices=Scope,
        initial=[Scope.READ],
        error_messages={"required": "Choose at least one thing that it may do."},
    )
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[(7, "In 7 days"), (90, "In 90 days"), (365, "In a year"), (0, "Never")],
        coerce=int,
        initial=90,
    )

    def lifetime(self) -> timedelta | None:
        return timedelta(days=self.cleaned_data["days"]) or None
