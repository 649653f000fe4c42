"""The pictures' addresses. Each changes with its picture, so any cache may keep it."""

from django.templatetags.static import static
from django.urls import reverse

from market.branding.models import Picture
from market.content.models import SiteSettings
from market.look.contrast import to_hex, to_rgb


def picture_url(site: SiteSettings, name: str) -> str:
    """Empty if the operator has uploaded none."""
    version = site.logo_version if name == Picture.Name.LOGO else site.icon_version
    return reverse("branding:picture", args=[name], query={"v": version}) if version else ""


def icon_url(site: SiteSettings) -> str:
    """The operator's icon, else the standard one in the site's colour."""
    if site.icon_version:
        return picture_url(site, Picture.Name.ICON)
    if site.accent_colour:
        digits = to_hex(to_rgb(site.accent_colour)).removeprefix("#")
        return reverse("branding:mark", query={"colour": digits})
    return static("icon.svg")
