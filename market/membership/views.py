from functools import cached_property
from typing import Any

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from market.content.queries import settings_for
from market.core.errors import Refused, TooFast
from market.core.http import absolute_url, require_form_methods
from market.membership.forms import JoinForm, SignupForm
from market.membership.models import Invitation
from market.membership.queries import live_invitation
from market.membership.services import SPENT, request_invitation
from market.rates.limits import client_address


class SignupView(allauth_views.SignupView):  # type: ignore[misc]
    form_class = SignupForm

    @cached_property
    def invitation(self) -> Invitation | None:
        token = self.request.GET.get("invitation")
        return live_invitation(token) if token else None

    def is_open(self) -> bool:
        return self.invitation is not None or not settings_for(self.request).is_closed

    def closed(self) -> HttpResponse:
        if "invitation" in self.request.GET:
            messages.warning(self.request, SPENT)
        return redirect("account_join")

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "invitation": self.invitation}

    def form_valid(self, form: SignupForm) -> HttpResponse:
        try:
            response: HttpResponse = super().form_valid(form)
        except Refused as refusal:
            form.add_error(None, str(refusal))
            response = self.form_invalid(form)
        return response


@require_form_methods
def join(request: HttpRequest) -> HttpResponse:
    """How to become a member, for someone who has no invitation."""
    if request.user.is_authenticated or not settings_for(request).is_closed:
        return redirect("account_signup")
    form = JoinForm(request.POST if request.method == "POST" else None)
    status = 400 if form.errors else 200
    if form.is_valid():
        email, origin = form.cleaned_data["email"], absolute_url(request, "")
        try:
            request_invitation(email=email, address=client_address(request), origin=origin)
        except Refused as refusal:
            form.add_error("email", str(refusal))
            status = 429 if isinstance(refusal, TooFast) else 400
        else:
            if settings.EMAIL_HOST:
                messages.success(request, f"We have sent a link to {email}. Open it to sign up.")
            else:
                messages.success(request, f"Thank you. Our staff will send a link to {email}.")
            return redirect("account_join")
    return render(request, "membership/join.html", {"form": form}, status=status)
