from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from market.core.form_drafts import keeps_form, requested_draft
from market.core.http import require_form_methods, signed_in_user
from market.trade.forms import InstructionsForm
from market.trade.services.payment import instructions_of, set_instructions


@require_form_methods
@keeps_form("text")
def instructions(request: HttpRequest) -> HttpResponse:
    seller = signed_in_user(request)
    form = InstructionsForm(initial=requested_draft(request) or {"text": instructions_of(seller)})
    if request.method == "POST" and (form := InstructionsForm(request.POST)).is_valid():
        set_instructions(seller=seller, text=form.cleaned_data["text"])
        messages.success(request, "Saved.")
        return redirect("trade:payment")
    return render(request, "trade/payment.html", {"form": form})
