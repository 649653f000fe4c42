from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from market.membership.models import Invitation
from market.membership.queries import digest_of, pages_to_agree_to
from market.membership.services import record_consent, use_invitation


class SignupForm(allauth_forms.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, invitation: Invitation | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.invitation, self.pages = invitation, pages_to_agree_to()
        if invitation and invitation.email:
            self.initial["email"] = invitation.email
            self.fields["email"].disabled = True
            self.fields["email"].label = "Email"
        if self.pages:
            self.fields["agreed"] = self._consent_field()

    def _consent_field(self) -> forms.BooleanField:
        """The box's value names the texts, so a tick counts only for those that were on show."""
        digest = digest_of(self.pages)
        # In a new tab, so that reading them does not empty the form.
        links = format_html_join(
            " and ",
            '<a href="{}" target="_blank"><bdi>{}</bdi></a>',
            ((page.get_absolute_url(), page.title) for page in self.pages),
        )
        missing = "Tick the box if you agree."
        if self.data.get("agreed", digest) != digest:
            missing = "The text has just changed. Read it again, and tick the box if you agree."
            self.data: Any = self.data.copy()
            del self.data["agreed"]
        return forms.BooleanField(
            label=format_html("I agree to the {}", links),
            widget=forms.CheckboxInput(attrs={"value": digest}),
            error_messages={"required": missing},
        )

    @transaction.atomic
    def save(self, request: HttpRequest) -> User:
        if self.invitation:
            use_invitation(invitation=self.invitation)
            if self.invitation.email:
                get_adapter().stash_verified_email(request, self.invitation.email)
        user: User = super().save(request)
        record_consent(user=user, pages=self.pages)
        return user


class JoinForm(forms.Form):
    email = forms.EmailField(
        label="Your email address",
        max_length=254,
        widget=forms.EmailInput(attrs={"autocomplete": "email"}),
    )
