from django import template
from django.template.loader import render_to_string

from market.branding.models import Picture
from market.branding.queries import picture_url
from market.content.queries import site_texts
from market.core.http import absolute_url
from market.crawling.previews import Preview, preview_of
from market.listings.models import Listing

register = template.Library()


@register.simple_tag(takes_context=True)
def link_preview(context: template.RequestContext, listing: Listing | None = None) -> str:
    """The description and Open Graph tags of a listing, or else of the site."""
    request, site = context.request, context["site_settings"]
    if site.is_closed or (listing and not listing.is_public):
        return ""
    if listing:
        preview = preview_of(listing)
    else:
        # The operator's words, not a visitor's rewording of them.
        texts = site_texts()
        preview = Preview(f"{texts['logo']}: {texts['headline']}", texts["tagline"], request.path)
    image = preview.image or picture_url(site, Picture.Name.LARGE_ICON)
    shown = {
        "preview": preview,
        "listing": listing,
        "site_name": context["site_name"],
        "url": absolute_url(request, preview.path),
        "image": image and absolute_url(request, image),
    }
    return render_to_string("crawling/_preview.html", shown)


@register.simple_tag(takes_context=True)
def full_url(context: template.RequestContext, path: str) -> str:
    return absolute_url(context.request, path)
