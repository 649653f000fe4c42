"""The site's colour variables for a look, with every text readable on its background."""

import math
from collections.abc import Sequence
from itertools import pairwise

from market.look.contrast import (
    BLACK,
    READABLE,
    RGB,
    WHITE,
    contrast,
    ink_for,
    mix,
    stand_out,
    to_hex,
    to_rgb,
)
from market.look.values import STANDARD_COLOURS, Look, Mode, SiteColours

BASE = {
    "light": {
        "page": "#f5f3ed", "page-text": "#1c2421", "surface": "#ffffff", "surface-2": "#efede5",
        "text": "#1c2421", "muted": "#58625d", "border": "#dedbd0", "accent": "#1b6350",
        "on-accent": "#ffffff", "link": "#1b6350", "banner": "#17443a", "on-banner": "#fdf6e7",
        "danger": "#b3261e", "danger-soft": "#fbe7e4", "good": "#25603c", "good-soft": "#e1f0e3",
        "warn": "#7d5200", "warn-soft": "#fbeec9",
    },
    "dark": {
        "page": "#111413", "page-text": "#ecefea", "surface": "#1b201e", "surface-2": "#282f2c",
        "text": "#ecefea", "muted": "#a6b0aa", "border": "#353d39", "accent": "#7fd1b2",
        "on-accent": "#0c1f19", "link": "#8ed8bc", "banner": "#183b33", "on-banner": "#fdf6e7",
        "danger": "#ff9a90", "danger-soft": "#42221f", "good": "#93d6a6", "good-soft": "#1f3526",
        "warn": "#eec56a", "warn-soft": "#3b2f14",
    },
}  # fmt: skip
# A gradient is checked at sample points; the margin covers what lies between them.
GRADIENT_RATIO = READABLE + 0.1
GRADIENT_SAMPLES = 16
VISIBLE_FILL = 1.25
BANNER_TINT = 0.2
# The contrast of text with the operator's large areas, near to that of the standard ones.
BANNER_RATIO = 9.0
PAGE_RATIO = 11.0


def palette(look: Look, mode: Mode, site: SiteColours = STANDARD_COLOURS) -> dict[str, str]:
    variables = _site_palette(site, mode)
    if look.background:
        page = to_rgb(look.background)
        variables |= {"page": to_hex(page), "page-text": to_hex(ink_for(page))}
    elif look.gradient:
        ink, stops = _readable_gradient([to_rgb(colour) for colour in look.gradient])
        gradient = f"linear-gradient(135deg, {', '.join(map(to_hex, stops))})"
        variables |= {"page": gradient, "page-text": to_hex(ink)}
    if look.accent:
        surfaces = [to_rgb(variables["surface"]), to_rgb(variables["surface-2"])]
        accent = stand_out(to_rgb(look.accent), surfaces[:1], VISIBLE_FILL)
        variables |= {
            "accent": to_hex(accent),
            "on-accent": to_hex(ink_for(accent)),
            "link": to_hex(stand_out(accent, surfaces)),
            "banner": to_hex(mix(surfaces[0], accent, BANNER_TINT)),
            "on-banner": variables["text"],
        }
    return variables


def _site_palette(site: SiteColours, mode: Mode) -> dict[str, str]:
    """One choice serves both modes, so it gives way further than a visitor's own colours do."""
    base = {name: to_rgb(colour) for name, colour in BASE[mode].items()}
    surfaces = [base["surface"], base["surface-2"]]
    own: dict[str, RGB] = {}
    if site.accent:
        chosen = to_rgb(site.accent)
        link = stand_out(chosen, surfaces)
        accent = link if mode == "dark" else stand_out(chosen, surfaces[:1], VISIBLE_FILL)
        own |= {"accent": accent, "on-accent": ink_for(accent), "link": link}
    if site.banner and mode == "light":
        own |= {"banner": to_rgb(site.banner), "on-banner": ink_for(to_rgb(site.banner))}
    elif colour := site.banner or site.accent:
        own["banner"] = stand_out(to_rgb(colour), [base["on-banner"]], BANNER_RATIO)
    if site.page and mode == "light":
        own["page"] = stand_out(to_rgb(site.page), [base["page-text"]], PAGE_RATIO)
    return BASE[mode] | {name: to_hex(colour) for name, colour in own.items()}


def _readable_gradient(stops: Sequence[RGB]) -> tuple[RGB, list[RGB]]:
    """No text colour reads on both black and white, so the stops give way as little as they can."""
    options = [(ink, _stops_behind(ink, stops)) for ink in (BLACK, WHITE)]
    return min(options, key=lambda option: sum(map(math.dist, option[1], stops)))


def _stops_behind(ink: RGB, stops: Sequence[RGB]) -> list[RGB]:
    shifted = [stand_out(stop, [ink], GRADIENT_RATIO) for stop in stops]
    # Halfway from red to green is darker than either end.
    while any(
        contrast(ink, mix(start, end, step / GRADIENT_SAMPLES)) < GRADIENT_RATIO
        for start, end in pairwise(shifted)
        for step in range(GRADIENT_SAMPLES)
    ):
        shifted = [mix(stop, ink_for(ink), 0.04) for stop in shifted]
    return shifted
