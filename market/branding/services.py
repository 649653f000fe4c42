import hashlib
from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction

from market.branding.models import Picture
from market.content.models import SiteSettings
from market.core.permissions import check_actor
from market.look.values import SiteColours

Pictures = Mapping[Picture.Name, bytes]


@transaction.atomic
def set_appearance(
    *,
    actor: User,
    colours: SiteColours,
    logo: Pictures | None,
    icon: Pictures | None,
    logo_has_name: bool,
) -> None:
    """A logo or icon that is None stays as it is, and one that is empty is removed."""
    check_actor(actor, permission="content.change_appearance")
    values: dict[str, object] = {
        "accent_colour": colours.accent,
        "banner_colour": colours.banner,
        "page_colour": colours.page,
        "logo_has_name": logo_has_name,
    }
    if logo is not None:
        values["logo_version"] = _replace([Picture.Name.LOGO], logo)
    if icon is not None:
        values["icon_version"] = _replace([Picture.Name.ICON, Picture.Name.LARGE_ICON], icon)
    SiteSettings.objects.update_or_create(pk=SiteSettings.ONLY, defaults=values)


def _replace(names: list[Picture.Name], pictures: Pictures) -> str:
    """Gives the new pictures' version."""
    Picture.objects.filter(name__in=names).delete()
    for name, png in pictures.items():
        Picture.objects.update_or_create(name=name, defaults={"png": png})
    return hashlib.sha256(b"".join(pictures.values())).hexdigest()[:16] if pictures else ""
