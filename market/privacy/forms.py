from typing import Any

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.models import User


class DeletionForm(forms.Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
        error_messages={"required": "Enter your password to confirm."},
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._user = user

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        # Through allauth, so that guesses count against the limit on signing in.
        if not get_adapter().reauthenticate(self._user, password):
            raise forms.ValidationError("That is not your password.")
        return password
