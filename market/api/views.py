"""The account page on which tokens are made and revoked."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from market.api.forms import TokenForm
from market.api.models import COMMIT_MONEY, DESCRIPTIONS
from market.api.services import create_token, revoke_token, tokens_of
from market.core import form_drafts
from market.core.errors import Refused
from market.core.http import absolute_url, require_form_methods, signed_in_user


@never_cache
@login_required
@require_form_methods
def token_list(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        name, scopes = form.cleaned_data["name"], form.cleaned_data["scopes"]
        try:
            token, secret = create_token(
                user=user, name=name, scopes=scopes, lifetime=form.lifetime()
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            # No redirect: the secret would have to wait in the session.
            made = {"token": token, "secret": secret, "origin": absolute_url(request, "")}
            return render(request, "api/new_token.html", made)
    context: dict[str, Any] = {
        "tokens": tokens_of(user),
        "form": form,
        "scopes": DESCRIPTIONS,
        "commit_money": COMMIT_MONEY,
    }
    return render(request, "api/tokens.html", context, status=400 if form.errors else 200)


@form_drafts.finishes_button(otherwise="tokens:list")
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(tokens_of(signed_in_user(request)), pk=pk)
    revoke_token(actor=signed_in_user(request), token=token)
    messages.success(request, f"The token “{token.name}” is revoked.")
    return redirect("tokens:list")
