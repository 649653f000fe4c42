"""On a site that is for members only, every route is shut to others unless it is named here."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from market.api.authentication import sent_secret
from market.api.errors import ApiError, is_for_api
from market.api.services import live_token, note_use
from market.content.queries import published_pages, settings_for

OPEN_ROUTES = frozenset(
    {
        "account_login",
        "account_signup",
        "account_join",
        "account_reset_password",
        "account_reset_password_done",
        "account_reset_password_from_key",
        "account_reset_password_from_key_done",
        "branding:manifest",
        "branding:mark",
        "branding:picture",
        "contact:write",
        "crawling:robots",
        "market:look_css",
        "notices:opt_out",
    }
)
"""What it takes to get in, to ask for help or to stop mail. None shows what members have made."""
_GUARDED = "parley.members_only"


class MembersOnlyMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        assert request.resolver_match
        route = request.resolver_match.view_name
        if route in OPEN_ROUTES or not settings_for(request).is_closed:
            return None
        request.META[_GUARDED] = True
        if request.user.is_authenticated:
            return None
        if is_for_api(request):
            return _check_token(request)
        if route == "market:page" and published_pages(for_outsider=True).filter(**kwargs).exists():
            return None
        return _to_sign_in(request)

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if _GUARDED in request.META:
            response["X-Robots-Tag"] = "noindex"
            # A proxy would hand a member's copy of a photo or the sitemap to anyone.
            if "public" in (caching := response.get("Cache-Control", "")):
                response["Cache-Control"] = caching.replace("public", "private")
        return response


def _check_token(request: HttpRequest) -> HttpResponse | None:
    secret = sent_secret(request)
    if token := secret and live_token(secret):
        note_use(token=token)
        return None
    sentence = "This site is for members only, so it needs a member’s valid personal token."
    return ApiError(401, sentence, headers={"WWW-Authenticate": "Bearer"}).response()


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    if open_page := request.headers.get("HX-Current-URL"):
        # htmx would follow a redirect itself, and put the sign-in page inside the chat.
        return HttpResponseClientRedirect(redirect_to_login(open_page)["Location"], status=401)
    if request.method in ("GET", "HEAD"):
        return redirect_to_login(request.get_full_path())
    return redirect("account_login")
