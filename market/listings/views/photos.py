"""Takes in photos, and serves them, so that a store needs no second web server."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from market.core.errors import Refused, TooFast
from market.listings.photo_field import not_added, receive_photo
from market.listings.queries import seller_of_hidden_photo

# A proxy asks again every hour, so that a photo that a moderator removes leaves its cache too.
CACHING = "public, max-age=31536000, s-maxage=3600, immutable"
# The only SVGs are the demo's drawings: every upload is stored as a JPEG.
NAME = r"[0-9a-f]{2}/[0-9a-f]{30}(?:-small)?\.(?:jpg|svg)"


@require_safe
def photo(request: HttpRequest, name: str) -> FileResponse:
    """A withdrawn listing keeps its photos, since its orders and offers still show them."""
    seller = seller_of_hidden_photo(name)
    if seller and not (request.user.is_staff or request.user.pk == seller):
        raise Http404
    try:
        response = FileResponse(default_storage.open(name))
    except FileNotFoundError:
        raise Http404 from None
    response["Cache-Control"] = "private, no-cache" if seller else CACHING
    return response


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    """One photo, sent by the listing form's script as soon as it is chosen."""
    if (file := request.FILES.get("photo")) is None:
        return JsonResponse({"error": "Send one file, named photo."}, status=400)
    try:
        stored = receive_photo(request, file)
    except Refused as refusal:
        status = 429 if isinstance(refusal, TooFast) else 400
        return JsonResponse({"error": not_added(file, refusal)}, status=status)
    return render(request, "market/_photo.html", {"photo": stored})
