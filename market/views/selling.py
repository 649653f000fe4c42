"""The seller's pages."""

from dataclasses import fields

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from market import access, drafts, images
from market.errors import Refused
from market.forms import ListingForm
from market.services.listings import (
    EDITABLE,
    MOVES,
    Details,
    edit_listing,
    move_listing,
    publish_listing,
)
from market.services.photos import MAX_PHOTOS
from market.text import one_line
from market.views.photo_field import ChosenPhotos, kept_photos, posted_photos


def sell(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _new_listing_page(request)
    form = ListingForm(request.POST)
    chosen = posted_photos(request, None)
    ready = not chosen.errors and form.is_valid()
    if not request.user.is_authenticated:
        if ready or ("sign_in" in request.POST and not chosen.errors):
            typed = {name: request.POST.get(name, "") for name in form.fields}
            messages.info(request, "Your listing is saved. Sign in or sign up to publish it.")
            return drafts.sign_in_and_return(
                request, typed | {"photos": [photo.pk for photo in chosen.photos]}
            )
    elif ready:
        try:
            listing = publish_listing(
                seller=request.user, details=form.details(), photos=chosen.photos
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            drafts.discard_draft(request)
            messages.success(request, "Your listing is published.")
            return redirect(listing)
    return _form_page(request, form, chosen)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.own_listing(request, pk)
    if request.method != "POST":
        if listing.status not in EDITABLE:
            messages.error(request, "A reserved or sold listing cannot be edited.")
            return redirect(listing)
        form = ListingForm(initial={f.name: getattr(listing, f.name) for f in fields(Details)})
        return _form_page(request, form, ChosenPhotos(list(listing.photos.all())), listing=listing)
    form = ListingForm(request.POST)
    chosen = posted_photos(request, listing)
    if not chosen.errors and form.is_valid():
        try:
            edit_listing(listing=listing, details=form.details(), photos=chosen.photos)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "Your changes are saved.")
            return redirect(listing)
    return _form_page(request, form, chosen, listing=listing)


@require_POST
def move(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.own_listing(request, pk)
    if (wanted := MOVES.get(request.POST.get("move", ""))) is None:
        raise Http404
    try:
        move_listing(listing=listing, move=wanted)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"“{listing.title}” is now {wanted.target.label.lower()}.")
    return redirect("market:my_listings") if "from_list" in request.POST else redirect(listing)


def _new_listing_page(request: HttpRequest) -> HttpResponse:
    if draft := drafts.requested_draft(request):
        chosen = kept_photos(request, draft["photos"], None)
        if len(chosen.photos) < len(draft["photos"]):
            chosen.errors.append("Some photos waited too long and were deleted. Add them again.")
        return _form_page(request, ListingForm(initial=draft), chosen, restored=True)
    prefill = {name: one_line(request.GET.get(name, "")) for name in ("title", "price")}
    waiting = drafts.drafts_for_page(request)
    return _form_page(request, ListingForm(initial=prefill), ChosenPhotos(), drafts=waiting)


def _form_page(
    request: HttpRequest, form: ListingForm, chosen: ChosenPhotos, **extra: object
) -> HttpResponse:
    context = {
        "form": form,
        "chosen": chosen,
        "max_photos": MAX_PHOTOS,
        "max_megabytes": images.MAX_MEGABYTES,
        "max_request_bytes": settings.PARLEY_MAX_REQUEST_BYTES,
    }
    return render(request, "market/listing_form.html", context | extra)
