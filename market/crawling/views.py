"""The sitemap's parts are ranges of ids, so the last is as quick to read as the first."""

from collections.abc import Iterable
from datetime import datetime
from xml.sax.saxutils import escape

from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from market.content.queries import published_pages, settings_for
from market.core.http import absolute_url
from market.listings.models import Listing
from market.listings.queries import for_sale, stocked_categories

IDS_PER_PART = 2000

for_an_hour = cache_control(public=True, max_age=3600)


@require_safe
@for_an_hour
def robots(request: HttpRequest) -> HttpResponse:
    sitemap_url = absolute_url(request, reverse("crawling:sitemap"))
    context = {"sitemap": sitemap_url, "is_closed": settings_for(request).is_closed}
    text = render_to_string("crawling/robots.txt", context)
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@require_safe
@for_an_hour
def sitemap(request: HttpRequest) -> HttpResponse:
    parts = for_sale().annotate(part=F("pk") / IDS_PER_PART).values_list("part", flat=True)
    paths = [reverse("crawling:listings", args=[part]) for part in sorted(parts.distinct())]
    entries = [(path, None) for path in (reverse("crawling:pages"), *paths)]
    return _xml(request, "sitemapindex", "sitemap", entries)


@require_safe
@for_an_hour
def pages(request: HttpRequest) -> HttpResponse:
    paths = [reverse(f"market:{name}") for name in ("home", "browse", "help")]
    paths += [page.get_absolute_url() for page in published_pages(for_outsider=False).only("slug")]
    for slug in stocked_categories().values_list("slug", flat=True):
        paths.append(f"{reverse('market:browse')}?{urlencode({'category': slug})}")
    return _xml(request, "urlset", "url", [(path, None) for path in paths])


@require_safe
@for_an_hour
def listings(request: HttpRequest, part: int) -> HttpResponse:
    first = part * IDS_PER_PART
    # With the status in the WHERE clause, SQLite would walk that index instead of the ids.
    rows = Listing.objects.filter(pk__gte=first, pk__lt=first + IDS_PER_PART).order_by("pk")
    entries = [
        (reverse("market:listing", args=[pk]), changed)
        for pk, status, changed in rows.values_list("pk", "status", "updated_at")
        if status == Listing.Status.ACTIVE
    ]
    if not entries:
        raise Http404
    return _xml(request, "urlset", "url", entries)


def _xml(
    request: HttpRequest, root: str, tag: str, entries: Iterable[tuple[str, datetime | None]]
) -> HttpResponse:
    origin = absolute_url(request, "")
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
    ]
    for path, changed in entries:
        lastmod = f"<lastmod>{changed.isoformat(timespec='seconds')}</lastmod>" if changed else ""
        lines.append(f"<{tag}><loc>{escape(origin + path)}</loc>{lastmod}</{tag}>")
    return HttpResponse("\n".join([*lines, f"</{root}>\n"]), content_type="application/xml")
