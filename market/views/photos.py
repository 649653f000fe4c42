"""Serves photos, so that a store needs no second web server."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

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
