from allauth.account import views as allauth_views
from allauth.account.models import EmailConfirmationHMAC
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from market.core.http import require_form_methods


@require_form_methods
def confirm_email(request: HttpRequest, key: str) -> HttpResponse:
    """The link proves the address, and signing in the account. A stranger may hold the first."""
    confirmation = EmailConfirmationHMAC.from_key(key)
    if confirmation and not request.user.is_authenticated:
        messages.info(request, "Sign in to confirm your address.")
        return redirect_to_login(request.path)
    if confirmation and confirmation.email_address.user != request.user:
        return render(request, "account/email_confirm.html", {"is_anothers": True}, status=403)
    response: HttpResponse = allauth_views.confirm_email(request, key=key)
    return response
