"""A look's stylesheet, and the URL that describes it completely.

The URL holds only hex colours and fixed words, so it needs no session and any cache may keep it.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import astuple
from functools import lru_cache
from urllib.parse import urlencode

from django.urls import reverse

from market.look.contrast import to_hex, to_rgb
from market.look.palette import palette
from market.look.values import (
    MAX_GRADIENT_COLOURS,
    MODES,
    SECTIONS,
    STANDARD_COLOURS,
    TEXT_SCALES,
    Look,
    Mode,
    SiteColours,
)

_HEX = "[0-9a-f]{6}"
_SECTION = f"({'|'.join(SECTIONS)})"
PARAMETERS = {
    "mode": "|".join(MODES),
    "page": f"{_HEX}(-{_HEX}){{0,{MAX_GRADIENT_COLOURS - 1}}}",
    "accent": _HEX,
    "size": "|".join(map(str, TEXT_SCALES)),
    "hide": f"{_SECTION}(-{_SECTION})*",
    "site": f"({_HEX})?(-({_HEX})?){{2}}",
}


def stylesheet_url(look: Look, site: SiteColours = STANDARD_COLOURS) -> str:
    own = [colour and _digits(colour) for colour in astuple(site)]
    parameters = {
        "mode": look.mode or "",
        "page": "-".join(map(_digits, look.page_colours)),
        "accent": _digits(look.accent) if look.accent else "",
        "size": str(look.text_size or ""),
        "hide": "-".join(sorted(look.hidden)),
        "site": "-".join(own) if any(own) else "",
    }
    given = tuple((name, value) for name, value in parameters.items() if value)
    return f"{reverse('market:look_css')}?{urlencode([*given, ('v', _version(given))])}"


def stylesheet_for(parameters: Mapping[str, str]) -> str:
    """Raises ValueError for a value that `stylesheet_url` would not have written."""
    given = {name: parameters[name] for name in PARAMETERS if name in parameters}
    for name, value in given.items():
        if not re.fullmatch(PARAMETERS[name], value):
            raise ValueError(f"The stylesheet's {name} parameter is not valid.")
    page = [f"#{digits}" for digits in given.get("page", "").split("-") if digits]
    look = Look.from_json(
        {
            "mode": given.get("mode"),
            "background": page[0] if len(page) == 1 else None,
            "gradient": page if len(page) > 1 else (),
            "accent": f"#{given['accent']}" if "accent" in given else None,
            "text_size": int(given.get("size", 0)),
            "hidden": given["hide"].split("-") if "hide" in given else (),
        }
    )
    site = SiteColours(*(digits and f"#{digits}" for digits in given.get("site", "").split("-")))
    return render_stylesheet(look, site)


def render_stylesheet(look: Look, site: SiteColours = STANDARD_COLOURS) -> str:
    rules = [_root_rule(look, look.mode or "light", site)]
    if look.mode is None:
        dark = _root_rule(look, "dark", site)
        rules.append(f"@media (prefers-color-scheme: dark) {{\n{dark}\n}}")
    if look.text_size:
        rules.append(f":root {{ font-size: {TEXT_SCALES[look.text_size]}%; }}")
    rules += [
        f'[data-section="{section}"] {{ display: none !important; }}'
        for section in SECTIONS
        if section in look.hidden
    ]
    return "\n".join(rules) + "\n"


def _root_rule(look: Look, mode: Mode, site: SiteColours) -> str:
    colours = palette(look, mode, site)
    variables = "".join(f"  --{name}: {value};\n" for name, value in colours.items())
    return f":root {{\n  color-scheme: {mode};\n{variables}}}"


def _digits(colour: str) -> str:
    return to_hex(to_rgb(colour)).removeprefix("#")


@lru_cache(maxsize=1024)
def _version(parameters: tuple[tuple[str, str], ...]) -> str:
    """Changes when an upgrade changes the CSS of the same look."""
    css = stylesheet_for(dict(parameters))
    return hashlib.sha256(css.encode()).hexdigest()[:10]
