"""Colour arithmetic in sRGB, with contrast as WCAG 2 defines it."""

from collections.abc import Sequence

import webcolors

RGB = tuple[int, int, int]

BLACK: RGB = (0, 0, 0)
WHITE: RGB = (255, 255, 255)
READABLE = 4.5


def to_rgb(colour: str) -> RGB:
    """A CSS name or a hex colour."""
    if colour.startswith("#"):
        red, green, blue = webcolors.hex_to_rgb(colour)
    else:
        red, green, blue = webcolors.name_to_rgb(colour)
    return red, green, blue


def to_hex(colour: RGB) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def mix(start: RGB, end: RGB, share: float) -> RGB:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def luminance(colour: RGB) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in (channel / 255 for channel in colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: RGB, other: RGB) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def ink_for(background: RGB) -> RGB:
    """Black or white. The better of the two reaches 4.58:1 on any colour."""
    return max(BLACK, WHITE, key=lambda ink: contrast(ink, background))


def stand_out(colour: RGB, against: Sequence[RGB], ratio: float = READABLE) -> RGB:
    """`colour`, lightened or darkened just enough to contrast with some alike colours."""
    extreme = ink_for(against[0])
    for step in range(50):
        shifted = mix(colour, extreme, step / 50)
        if all(contrast(shifted, other) >= ratio for other in against):
            return shifted
    return extreme
