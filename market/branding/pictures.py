"""Fits an uploaded logo or icon to its place. It is checked and cleaned as a listing's photo is."""

import io
from typing import IO

from PIL import Image, ImageOps

from market.branding.models import Picture
from market.core.errors import Refused
from market.listings.images import render_photo
from market.look.palette import BASE

LOGO_SIZE = (640, 160)
ICON_SIDES = {Picture.Name.ICON: 192, Picture.Name.LARGE_ICON: 512}
# Greys that cannot be made out on the light header, and on the dark one.
TOO_PALE = 200
TOO_DARK = 85


def logo_pictures(upload: IO[bytes]) -> dict[Picture.Name, bytes]:
    logo = _trimmed(upload)
    logo.thumbnail(LOGO_SIZE)
    if backing := _backing_for(logo):
        logo = _on(ImageOps.expand(logo, logo.height // 7), backing)
    return {Picture.Name.LOGO: _png(logo)}


def icon_pictures(upload: IO[bytes]) -> dict[Picture.Name, bytes]:
    icon = _trimmed(upload)
    backing, pictures = _backing_for(icon), {}
    for name, side in ICON_SIDES.items():
        margin = side // 8 if backing else 0
        square = ImageOps.pad(icon, (side - 2 * margin,) * 2, Image.Resampling.LANCZOS)
        pictures[name] = _png(_on(ImageOps.expand(square, margin), backing) if backing else square)
    return pictures


def _trimmed(upload: IO[bytes]) -> Image.Image:
    clean = render_photo(upload, transparent=True).thumbnail
    picture = Image.open(io.BytesIO(clean))
    if (drawn := picture.getbbox()) is None:
        raise Refused("That picture is empty.")
    return picture.crop(drawn)


def _backing_for(picture: Image.Image) -> str | None:
    """Black lettering would vanish in dark mode, and white in light mode, with nothing behind."""
    alpha = picture.getchannel("A")
    if not any(alpha.histogram()[:128]):
        return None
    greys = picture.convert("L").histogram(mask=alpha)
    if sum(greys[TOO_PALE:]) > sum(greys) / 2:
        return BASE["dark"]["surface"]
    return BASE["light"]["surface"] if sum(greys[:TOO_DARK]) > sum(greys) / 10 else None


def _on(picture: Image.Image, colour: str) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", picture.size, colour), picture)


def _png(picture: Image.Image) -> bytes:
    output = io.BytesIO()
    picture.save(output, "PNG")
    return output.getvalue()
