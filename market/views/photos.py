"""Takes in photos, and serves them, so that a store needs no second web server."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from market.errors import Refused
from market.views.photo_field import not_added, receive_photo

ONE_YEAR = 365 * 24 * 60 * 60
# The only SVGs are the demo's drawings: every upload is stored as a JPEG.
NAME = r"[0-9a-f]{2}/[0-9a-f]{30}(?:-small)?\.(?:jpg|svg)"


@require_safe
@cache_control(public=True, max_age=ONE_YEAR, immutable=True)
def photo(request: HttpRequest, name: str) -> FileResponse:
    try:
        return FileResponse(default_storage.open(name))
    except FileNotFoundError:
        raise Http404 from None


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    """One photo, sent by the listing form's script as soon as it is chosen."""
    if (file := request.FILES.get("photo")) is None:
        return JsonResponse({"error": "Send one file, named photo."}, status=400)
    try:
        stored = receive_photo(request, file)
    except Refused as refusal:
        return JsonResponse({"error": not_added(file, refusal)}, status=400)
    return render(request, "market/_photo.html", {"photo": stored})
