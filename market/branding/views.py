import re

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from market.branding.models import Picture
from market.branding.pictures import ICON_SIDES
from market.branding.queries import icon_url, picture_url
from market.content.queries import settings_for, site_name
from market.look.contrast import ink_for, to_hex, to_rgb
from market.look.palette import palette
from market.look.values import Look, SiteColours

for_a_year = cache_control(public=True, max_age=365 * 24 * 3600, immutable=True)


@require_safe
@for_a_year
def picture(request: HttpRequest, picture: str) -> HttpResponse:
    return HttpResponse(get_object_or_404(Picture, name=picture).png, content_type="image/png")


@require_safe
@for_a_year
def mark(request: HttpRequest) -> HttpResponse:
    if not re.fullmatch("[0-9a-f]{6}", digits := request.GET.get("colour", "")):
        raise Http404
    colours = {"fill": f"#{digits}", "ink": to_hex(ink_for(to_rgb(f"#{digits}")))}
    return HttpResponse(render_to_string("branding/mark.svg", colours), "image/svg+xml")


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """Browsers fetch it without cookies, so it holds only what a sign-in page shows."""
    site = settings_for(request)
    colours = palette(Look(), "light", SiteColours.of(site))
    icons = [
        {"src": url, "sizes": f"{side}x{side}", "type": "image/png"}
        for name, side in ICON_SIDES.items()
        if (url := picture_url(site, name))
    ]
    described = {
        "name": site_name(),
        "start_url": reverse("market:home"),
        # It keeps the Back button, which no page draws for itself.
        "display": "minimal-ui",
        "theme_color": colours["accent"],
        "background_color": colours["page"],
        "icons": icons or [{"src": icon_url(site), "sizes": "any", "type": "image/svg+xml"}],
    }
    return JsonResponse(described, content_type="application/manifest+json")
