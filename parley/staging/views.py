"""The mock's controls, on the site's own address, so that a suite on any machine reaches them."""

from urllib.parse import urljoin

import httpx2
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from chat.hosted import parking, tier
from chat.hosted.config import configured_services

_mock = httpx2.Client(trust_env=False, timeout=10)


@csrf_exempt
@require_http_methods(["GET", "POST", "DELETE"])
def drive_mock(request: HttpRequest, route: str) -> HttpResponse:
    if refusal := _refuse_web_pages(request):
        return refusal
    url = urljoin(settings.PARLEY_HOSTED_URL, route)
    reply = _mock.request(str(request.method), url, content=request.body)
    return HttpResponse(reply.content, "application/json", reply.status_code)


@csrf_exempt
@require_POST
def resume(request: HttpRequest) -> HttpResponse:
    if refusal := _refuse_web_pages(request):
        return refusal
    parking.resume(services=configured_services())
    return JsonResponse(tier.status())


def _refuse_web_pages(request: HttpRequest) -> HttpResponse | None:
    """In place of a CSRF token: a browser names the page behind every write, and scripts do not."""
    if "Origin" in request.headers:
        return JsonResponse({"error": {"message": "A web page cannot drive the mock."}}, status=403)
    return None
