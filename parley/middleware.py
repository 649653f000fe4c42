"""Rules that hold for every request."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from market.api.errors import ApiError, is_for_api
from market.core import traffic

Handler = Callable[[HttpRequest], HttpResponseBase]

DISCARDED_BYTES = 16 * 2**20
POLICY = "; ".join(
    [
        "default-src 'self'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data: blob:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        if request.resolver_match and request.resolver_match.app_name == "admin":
            # Django's admin closes its pop-ups on this event, which Chromium allows only if asked.
            response.setdefault("Permissions-Policy", "unload=(self)")
        return response

    return middleware


def keep_pages_private(get_response: Handler) -> Handler:
    """A view that may be cached says so. Any other page can show a session's orders or chat."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        has_session = settings.SESSION_COOKIE_NAME in request.COOKIES.keys() | response.cookies
        # Only no-store keeps Back from showing a page again after signing out.
        response.setdefault("Cache-Control", "no-store" if has_session else "private, no-cache")
        return response

    return middleware


def note_traffic(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        # Asking how much is left to embed must not hold it up.
        if request.path_info == "/api/v1/status":
            return get_response(request)
        with traffic.serving():
            return get_response(request)

    return middleware


def check_host(get_response: Handler) -> Handler:
    """Django would refuse as well, but with a bare 400 and a traceback in the log."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            request.get_host()
        except DisallowedHost:
            reason = "This host name is not in PARLEY_PUBLIC_URL or PARLEY_ALLOWED_HOSTS."
            return _refuse(request, reason, 400)
        return get_response(request)

    return middleware


def limit_request_size(get_response: Handler) -> Handler:
    """Refuses by the declared length, before anything is parsed: Django bounds no upload."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if "HTTP_TRANSFER_ENCODING" in request.META:
            # Django would take the body for empty, and the error would blame its content.
            return _refuse(request, "Send the body with a Content-Length, not in chunks.", 411)
        uploads = request.content_type == "multipart/form-data"
        limit = _most_bytes(request.content_type)
        try:
            length = int(request.META.get("CONTENT_LENGTH") or 0)
        except ValueError:
            return _refuse(request, "Content-Length must be a number.", 400)
        if length > limit:
            # Most clients read no answer until they have sent everything.
            while length <= DISCARDED_BYTES and request.read(2**16):
                pass
            size = f"{limit // 2**20} MB" if uploads else f"{limit // 2**10} KB"
            return _refuse(request, f"That is too much to send at once: the limit is {size}.", 413)
        return get_response(request)

    return middleware


def most_bytes_read(content_type: str) -> int:
    return max(_most_bytes(content_type), DISCARDED_BYTES)


def _most_bytes(content_type: str | None) -> int:
    if content_type == "multipart/form-data":
        return int(settings.PARLEY_MAX_REQUEST_BYTES)
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def _refuse(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    if is_for_api(request):
        return ApiError(status, reason).response()
    return HttpResponse(reason, status=status, content_type="text/plain; charset=utf-8")
