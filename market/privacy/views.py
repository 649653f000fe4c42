from datetime import timedelta

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from market.core.errors import Refused, TooFast
from market.core.http import require_form_methods, signed_in_user
from market.privacy.export import archive_response
from market.privacy.forms import DeletionForm
from market.privacy.services import delete_account, obstacle_to_deleting
from market.rates.limits import count_request

MAX_EXPORTS_PER_HOUR = 5


@login_required
@require_form_methods
def data(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        return render(request, "privacy/data.html")
    user = signed_in_user(request)
    try:
        count_request(
            key=f"exports user {user.pk}",
            limit=MAX_EXPORTS_PER_HOUR,
            window=timedelta(hours=1),
            refusal=f"You can download your data {MAX_EXPORTS_PER_HOUR} times an hour.",
        )
    except TooFast:
        return render(request, "privacy/data.html", {"too_often": True}, status=429)
    return archive_response(user)


@login_required
@sensitive_post_parameters("password")
@require_form_methods
def delete(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = DeletionForm(request.POST if request.method == "POST" else None, user=user)
    if form.is_valid():
        try:
            delete_account(user=user)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            auth.logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("market:home")
    context = {"form": form, "obstacle": obstacle_to_deleting(user)}
    return render(request, "privacy/delete.html", context)
