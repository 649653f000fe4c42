import tempfile
from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from market.core import form_drafts
from market.core.errors import Refused
from market.core.http import require_form_methods, signed_in_user
from market.importing.forms import ColumnsForm, UploadForm
from market.importing.limits import allowance_of
from market.importing.models import Import
from market.importing.report import sentences
from market.importing.services import export, uploads
from market.rates.limits import count_request

PER_HOUR = {"previews": 60, "downloads": 20}


def _count(request: HttpRequest, what: str) -> None:
    count_request(
        key=f"importing {what} user {request.user.pk}",
        limit=PER_HOUR[what],
        window=timedelta(hours=1),
        refusal=f"You can have {PER_HOUR[what]} {what} an hour. Try again later.",
    )


@login_required
@require_form_methods
def start(request: HttpRequest) -> HttpResponse:
    seller = signed_in_user(request)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            _count(request, "previews")
            return redirect(uploads.receive_file(seller=seller, **form.cleaned_data))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {
        "form": form,
        "allowance": allowance_of(seller),
        "imports": seller.imports.defer("preview", "summary").order_by("-id"),
        "listing_count": export.exported_listings(seller).count(),
        "has_photos": export.exported_photos(seller).exists(),
    }
    return render(request, "importing/start.html", context)


@login_required
@require_form_methods
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    upload = _own_import(request, pk)
    form = None
    if upload.state == Import.State.PREVIEW:
        form = ColumnsForm(request.POST or None, preview=upload.preview)
    if request.method == "POST" and (form is None or form.is_valid()):
        try:
            if form:
                _answer_preview(request, upload, form)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect(upload)
    context = {"upload": upload, "form": form, "notes": sentences(upload.summary)}
    return render(request, "importing/import.html", context)


def _answer_preview(request: HttpRequest, upload: Import, form: ColumnsForm) -> None:
    """Nothing is imported by columns whose result the seller has not seen."""
    if form.corrections:
        _count(request, "previews")
        uploads.correct_columns(
            actor=signed_in_user(request), upload=upload, choices=form.corrections
        )
    elif "start" in request.POST:
        uploads.start_import(actor=signed_in_user(request), upload=upload)


@login_required
@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    upload = _own_import(request, pk)
    if not upload.is_busy:
        return HttpResponseClientRefresh()
    return render(request, "importing/_progress.html", {"upload": upload})


@form_drafts.finishes_button(otherwise="importing:start")
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    upload = _own_import(request, pk)
    uploads.cancel_import(actor=signed_in_user(request), upload=upload)
    return redirect(upload if upload.state == Import.State.RUNNING else "importing:start")


@require_POST
def download(request: HttpRequest) -> HttpResponseBase:
    if not request.user.is_authenticated:
        return redirect_to_login(reverse("importing:start"))
    try:
        _count(request, "downloads")
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("importing:start")
    wants_photos = "photos" in request.POST
    file = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
    write = export.write_photos if wants_photos else export.write_listings
    write(signed_in_user(request), file)
    file.seek(0)
    name = "photos.zip" if wants_photos else "listings.csv"
    return FileResponse(file, as_attachment=True, filename=name)


def _own_import(request: HttpRequest, pk: int) -> Import:
    return get_object_or_404(Import, seller=signed_in_user(request), pk=pk)
