"""The form in which a listing is written, new or old."""

from dataclasses import fields

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from market.core import form_drafts
from market.core.errors import Refused
from market.core.forms import ids_in
from market.core.http import require_form_methods, signed_in_user, visiting_user
from market.core.text import one_line
from market.listings import access, images, queries, services
from market.listings.forms import ListingForm, linked_fields
from market.listings.models import MAX_TITLE, Listing
from market.listings.photo_field import ChosenPhotos, kept_photos, only_arranging, posted_photos
from market.listings.photos import MAX_PHOTOS
from market.selling.suggestions import suggestions_for


@require_form_methods
def sell(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _new_listing_page(request)
    as_draft = "draft" in request.POST
    form = ListingForm(request.POST, needs_price=not as_draft)
    chosen = posted_photos(request, None)
    if (arranged := only_arranging(request)) or "show_fields" in request.POST:
        return _form_page(request, form.unchecked(), chosen, arranged=arranged)
    ready = not chosen.errors and form.is_valid()
    if not request.user.is_authenticated:
        if ready or ("sign_in" in request.POST and not chosen.errors):
            messages.info(request, "Your listing is kept. Sign in or sign up to finish it.")
            return form_drafts.sign_in_and_return(
                request, form.typed() | {"photos": [photo.pk for photo in chosen.photos]}
            )
    elif ready:
        try:
            listing = services.submit_listing(
                seller=request.user, details=form.details(), photos=chosen.photos, as_draft=as_draft
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            form_drafts.discard_draft(request)
            return _saved(request, listing, published=not as_draft)
    return _form_page(request, form, chosen)


@login_required
@require_form_methods
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    listing = access.own_listing(request, pk)
    if request.method != "POST":
        if listing.status not in services.EDITABLE:
            messages.error(request, services.obstacle(listing))
            return redirect(listing)
        initial = {f.name: getattr(listing, f.name) for f in fields(services.Details)}
        if linked := linked_fields(request.GET):
            added = linked.get("description", "")
            initial |= linked | {"description": f"{listing.description}\n{added}".strip()}
        form, chosen = ListingForm(initial=initial), ChosenPhotos(list(listing.photos.all()))
        form.show_values_of(listing)
        return _form_page(request, form, chosen, listing, unsaved=[form[name] for name in linked])
    was_held = listing.is_held
    publishing = listing.is_draft and "draft" not in request.POST
    form = ListingForm(request.POST, needs_price=publishing or not listing.is_draft)
    chosen = posted_photos(request, listing)
    if (arranged := only_arranging(request)) or "show_fields" in request.POST:
        return _form_page(request, form.unchecked(), chosen, listing, arranged=arranged)
    if not chosen.errors and form.is_valid():
        try:
            services.edit_listing(
                actor=signed_in_user(request),
                listing=listing,
                details=form.details(),
                photos=chosen.photos,
                publish=publishing,
                opened=request.POST.get("opened", ""),
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return _saved(request, listing, published=publishing or was_held)
    return _form_page(request, form, chosen, listing)


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    """The part of the form that follows the title as it is typed."""
    besides = next(iter(ids_in(request.GET, "besides")), None)
    title = one_line(request.GET.get("title", ""))[:MAX_TITLE]
    context = {"suggestions": suggestions_for(title, besides=besides)}
    return render(request, "market/_suggestions.html", context)


def _saved(request: HttpRequest, listing: Listing, *, published: bool) -> HttpResponse:
    if listing.is_held:
        messages.info(request, "Your listing is saved, and waits for a moderator.")
    elif published:
        messages.success(request, "Your listing is published.")
    else:
        what = "draft is" if listing.is_draft else "changes are"
        messages.success(request, f"Your {what} saved.")
    return redirect(listing)


def _new_listing_page(request: HttpRequest) -> HttpResponse:
    if typed := form_drafts.requested_draft(request):
        chosen = kept_photos(request, typed["photos"], None)
        return _form_page(request, ListingForm(initial=typed), chosen, restored=True)
    prefill = linked_fields(request.GET)
    if seller := visiting_user(request):
        prefill.setdefault("pickup_place", queries.last_place(seller))
    waiting = form_drafts.drafts_for_page(request)
    return _form_page(
        request, ListingForm(initial=prefill), ChosenPhotos(), suggest=True, waiting=waiting
    )


def _form_page(
    request: HttpRequest,
    form: ListingForm,
    chosen: ChosenPhotos,
    listing: Listing | None = None,
    *,
    suggest: bool = False,
    **extra: object,
) -> HttpResponse:
    title = one_line(form["title"].value() or "")[:MAX_TITLE]
    suggested = suggestions_for(title, besides=listing.pk if listing else None)
    category = str(suggested.category.pk) if suggested.category and not listing else None
    if suggest:
        form.initial = {**form.initial, "category": category}
    context = {
        "form": form,
        "listing": listing,
        "opened": listing and (request.POST.get("opened") or services.stamp_of(listing)),
        "chosen": chosen,
        "suggestions": suggested,
        "is_suggested": category and form["category"].value() == category,
        "places": queries.common_places(),
        "max_photos": MAX_PHOTOS,
        "max_megabytes": images.MAX_MEGABYTES,
    }
    return render(request, "market/listing_form.html", context | extra)
