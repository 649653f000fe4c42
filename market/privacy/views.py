from allauth.core import ratelimit
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from market.core.errors import Refused
from market.core.http import require_form_methods, signed_in_user
from market.privacy.export import archive_response
from market.privacy.forms import DeletionForm
from market.privacy.services import delete_account, obstacle_to_deleting


@login_required
@require_form_methods
def data(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        return render(request, "privacy/data.html")
    if not ratelimit.consume(request, action="export"):
        return render(request, "privacy/data.html", {"too_often": True}, status=429)
    return archive_response(signed_in_user(request))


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
