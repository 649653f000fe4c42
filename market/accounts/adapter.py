from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.dispatch import Signal
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from market.accounts.queries import folded, stored_username
from market.content.queries import DEFAULT_TEXT, site_name
from market.core.errors import Refused
from market.core.form_drafts import latest_draft_url
from market.notices.outbox import forget_posted
from market.notices.preferences import reaches_only
from market.safety.names import poses_as_site

_WAY_BACK = "after_reset"

claiming_address = Signal()
"""Sent with the `address` that someone wants for their account. A receiver may raise `Refused`."""


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "duplicate_email": "You have added this address already.",
        "email_taken": "Another account has this address.",
        "enter_current_password": "That is not your password.",
        "username_password_mismatch": "That username and password do not go together.",
        "username_poses": "That name could be taken for the site or its staff. Choose another.",
        "username_taken": "That username is taken.",
    }

    def format_email_subject(self, subject: str) -> str:
        return f"[{site_name()}] {subject}"

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name: str = super().clean_username(User.normalize_username(username), shallow=True)
        if not shallow and stored_username(name):
            raise self.validation_error("username_taken")
        if poses_as_site(name, (site_name(), DEFAULT_TEXT["logo"])):
            raise self.validation_error("username_poses")
        return name

    def clean_email(self, email: str) -> str:
        page = getattr(self.request, "resolver_match", None)
        # The page for a forgotten password answers alike for every address.
        if email and not (page and page.url_name == "account_reset_password"):
            try:
                claiming_address.send(EmailAddress, address=email)
            except Refused as refusal:
                raise ValidationError(str(refusal)) from None
        return email

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        if typed := credentials.get("username"):
            credentials["username"] = stored_username(typed) or typed
        user: User | None = super().authenticate(request, **credentials)
        return user

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """The page answers alike either way, so it tells nobody which addresses are known."""
        if reaches_only(user, email):
            super().send_password_reset_mail(user, email, context)

    def get_login_redirect_url(self, request: HttpRequest) -> str:
        url: str = request.session.pop(_WAY_BACK, None) or super().get_login_redirect_url(request)
        return url

    def lift_sign_in_lock(self, request: HttpRequest, user: User) -> None:
        # allauth lifts it for each e-mail address, but people sign in by their username.
        self._delete_login_attempts_cached_email(request, username=user.username)

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        """Reached only with the right password, so the reason is told to no one else."""
        return render(request, "moderation/banned.html", {"person": user}, status=403)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        # allauth's key includes the Host header, so each port named there would count afresh.
        return folded(credentials.get("username") or credentials.get("email", ""))


def after_password_reset(*, request: HttpRequest, user: User, **kwargs: Any) -> None:
    AccountAdapter().lift_sign_in_lock(request, user)
    # The mailed link has lost the sign-in page's way back to what they were doing.
    if url := latest_draft_url(request):
        request.session[_WAY_BACK] = url


def after_address_removed(*, email_address: EmailAddress, **kwargs: Any) -> None:
    """Its mail names the account, and nothing would lead to it when the account is deleted."""
    forget_posted(address=email_address.email)
