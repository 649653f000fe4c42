from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html

from market.core.http import absolute_url, signed_in_user
from market.membership.models import Consent, Invitation
from market.membership.services import invite


class InvitationForm(forms.ModelForm[Invitation]):
    email = forms.EmailField(
        required=False,
        max_length=254,
        widget=forms.EmailInput(attrs={"class": "vTextField"}),
        help_text="The link is mailed there. Leave it empty for a link that you pass on yourself.",
    )
    uses_left = forms.IntegerField(
        label="Sign-ups",
        initial=1,
        min_value=1,
        max_value=100_000,
        help_text="How many people can join with this link.",
    )

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()

    def clean_expires_at(self) -> datetime:
        expiry: datetime = self.cleaned_data["expires_at"]
        if expiry <= timezone.now():
            raise forms.ValidationError("That time has passed.")
        return expiry

    def clean_uses_left(self) -> int:
        uses: int = self.cleaned_data["uses_left"]
        if uses > 1 and self.cleaned_data.get("email"):
            raise forms.ValidationError("An invitation to an address is for one person.")
        return uses


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    """One is made or deleted, never edited: its link may have been mailed already."""

    form = InvitationForm
    fields = ("email", "uses_left", "expires_at")
    search_fields = ("email",)
    ordering = ("-id",)

    def get_list_display(self, request: HttpRequest) -> Any:
        @admin.display(description="Link to pass on")
        def link(invitation: Invitation) -> str:
            return format_html("<code>{}</code>", absolute_url(request, invitation.path))

        return ("__str__", "email", link, "uses_left", "expires_at")

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def save_model(
        self, request: HttpRequest, obj: Invitation, form: InvitationForm, change: bool
    ) -> None:
        invite(actor=signed_in_user(request), invitation=obj, origin=absolute_url(request, ""))
        if obj.email and not settings.EMAIL_HOST:
            warning = f"The site has no mail server, so send the link to {obj.email} yourself."
            self.message_user(request, warning, messages.WARNING)


@admin.register(Consent)
class ConsentAdmin(admin.ModelAdmin[Consent]):
    """A record, which only deleting the account removes."""

    list_display = ("user", "terms", "agreed_at")
    fields = (*list_display, "text")
    search_fields = ("user__username",)

    @admin.display(description="The text at the time")
    def text(self, consent: Consent) -> str:
        return consent.terms.body

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Consent | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Consent | None = None) -> bool:
        return False
