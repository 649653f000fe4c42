from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from market.contact.forms import EnquiryForm
from market.contact.models import Enquiry
from market.contact.queries import done_enquiries, waiting_enquiries
from market.contact.services import mark_enquiry, send_enquiry
from market.content.models import Page
from market.content.queries import pages_for, settings_for
from market.core.errors import AlreadyDone, TooFast
from market.core.http import go_back, page_of, require_form_methods, signed_in_staff, visiting_user
from market.rates.limits import client_address


@require_form_methods
def write(request: HttpRequest) -> HttpResponse:
    user = visiting_user(request)
    sent = request.POST if request.method == "POST" else None
    form = EnquiryForm(sent, initial={"email": user.email} if user else {})
    status = 400 if form.errors else 200
    if form.is_valid():
        try:
            send_enquiry(sender=user, address=client_address(request), **form.cleaned_data)
        except TooFast as refusal:
            form.add_error(None, str(refusal))
            status = 429
        except AlreadyDone:
            pass
        if not form.errors:
            messages.success(request, "Thank you. Your message has reached our staff.")
            return redirect("contact:write")
    shown = pages_for(user, settings_for(request)).filter(slug=Page.CONTACT).first()
    context = {"form": form, "shown": shown}
    return render(request, "contact/write.html", context, status=status)


@require_safe
@login_required
def enquiries(request: HttpRequest, *, done: bool) -> HttpResponse:
    signed_in_staff(request)
    rows = (done_enquiries() if done else waiting_enquiries()).select_related("sender")
    return render(request, "contact/enquiries.html", {"page": page_of(request, rows), "done": done})


@require_POST
@login_required(redirect_field_name=None)
def mark(request: HttpRequest, pk: int) -> HttpResponse:
    actor = signed_in_staff(request)
    enquiry = get_object_or_404(Enquiry, pk=pk)
    mark_enquiry(actor=actor, enquiry=enquiry, done="reopen" not in request.POST)
    return go_back(request, "contact:waiting")
