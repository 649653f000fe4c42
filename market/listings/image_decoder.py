"""Decodes a picture and writes clean copies. It needs no Django, and also runs as a program."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from market.core.errors import Refused

register_heif_opener()

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF")
MAX_MEGAPIXELS = 60
FULL_SIZE = 1600
THUMBNAIL_SIZE = 640
TRANSPARENT = "--transparent"
REFUSED = 3
"""The program's exit status when its output is a sentence for the seller."""


@dataclass(frozen=True)
class Renditions:
    full: bytes
    thumbnail: bytes


def count_pixels(data: bytes) -> int:
    with _opened(data) as source:
        return source.width * source.height


def decode(data: bytes, *, transparent: bool = False) -> Renditions:
    """Upright, in sRGB, resized, and without the metadata that says where someone lives.

    They are JPEGs on white, or with `transparent`, PNGs that keep what can be seen through.
    """
    with _opened(data) as source:
        # A JPEG can be decoded straight to a smaller size.
        source.draft(None, (FULL_SIZE, FULL_SIZE))
        picture = _flatten(source, transparent)
    full = _encoded(picture)
    picture.thumbnail((THUMBNAIL_SIZE, THUMBNAIL_SIZE))
    return Renditions(full=full, thumbnail=_encoded(picture))


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    too_many_pixels = Refused(f"A photo can be at most {MAX_MEGAPIXELS} megapixels.")
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as source:
            if source.width * source.height > MAX_MEGAPIXELS * 1_000_000:
                raise too_many_pixels
            yield source
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_many_pixels from None
    except UnidentifiedImageError:
        raise Refused("That is not a JPEG, PNG, WebP, HEIC, AVIF or GIF picture.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise Refused("That picture is damaged or incomplete.") from None


def _flatten(source: Image.Image, transparent: bool) -> Image.Image:
    profile = source.info.get("icc_profile")
    if source.mode in ("RGB", "RGBA"):
        # Shrunk first, so that the steps below do not each copy a huge picture.
        source.thumbnail((FULL_SIZE, FULL_SIZE))
    ImageOps.exif_transpose(source, in_place=True)
    if source.mode.startswith("I"):
        # Converting 16-bit grey would clip it to white.
        source = source.point(lambda level: level / 256)
    picture = source.convert("RGBA" if source.has_transparency_data else "RGB")
    picture.thumbnail((FULL_SIZE, FULL_SIZE))
    # A new canvas inherits no metadata.
    canvas = Image.new("RGBA" if transparent else "RGB", picture.size, "white")
    canvas.paste(picture, mask=picture if picture.mode == "RGBA" and not transparent else None)
    return _in_srgb(canvas, profile) if profile else canvas


def _in_srgb(picture: Image.Image, profile: bytes) -> Image.Image:
    """Phones shoot in Display P3, which looks washed out once its profile is dropped."""
    try:
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb) or picture
    except ImageCms.PyCMSError:
        return picture


def _encoded(picture: Image.Image) -> bytes:
    output = io.BytesIO()
    if picture.mode == "RGBA":
        picture.save(output, "PNG", compress_level=1, icc_profile=None)
    else:
        picture.save(output, "JPEG", quality=84, progressive=True, icc_profile=None)
    return output.getvalue()


def main() -> int:
    """Writes the full picture's length in four bytes, that picture, and its thumbnail."""
    try:
        made = decode(sys.stdin.buffer.read(), transparent=TRANSPARENT in sys.argv)
    except Refused as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        return REFUSED
    sys.stdout.buffer.write(len(made.full).to_bytes(4) + made.full + made.thumbnail)
    return 0


if __name__ == "__main__":
    sys.exit(main())
