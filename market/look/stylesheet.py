"""A look's stylesheet, and the URL that describes it completely.

The URL holds only hex colours and fixed words, so it needs no session and any cache may keep it.
"""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlencode

from django.urls import reverse

from market.look.contrast import to_hex, to_rgb
from market.look.palette import palette
from market.look.values import MAX_GRADIENT_COLOURS, MODES, SECTIONS, TEXT_SCALES, Look, Mode

_HEX = "[0-9a-f]{6}"
_SECTION = f"({'|'.join(SECTIONS)})"
PARAMETERS = {
    "mode": "|".join(MODES),
    "page": f"{_HEX}(-{_HEX}){{0,{MAX_GRADIENT_COLOURS - 1}}}",
    "accent": _HEX,
    "size": "|".join(map(str, TEXT_SCALES)),
    "hide": f"{_SECTION}(-{_SECTION})*",
}


def stylesheet_url(look: Look) -> str:
    parameters = {
        "mode": look.mode or "",
        "page": "-".join(map(_digits, look.page_colours)),
        "accent": _digits(look.accent) if look.accent else "",
        "size": str(look.text_size or ""),
        "hide": "-".join(sorted(look.hidden)),
    }
    given = tuple((name, value) for name, value in parameters.items() if value)
    return f"{reverse('market:look_css')}?{urlencode([*given, ('v', _version(given))])}"


def look_from_parameters(parameters: Mapping[str, str]) -> Look:
    """Raises ValueError for a value that `stylesheet_url` would not have written."""
    given = {name: parameters[name] for name in PARAMETERS if name in parameters}
    for name, value in given.items():
        if not re.fullmatch(PARAMETERS[name], value):
            raise ValueError(f"The stylesheet's {name} parameter is not valid.")
    page = [f"#{digits}" for digits in given.get("page", "").split("-") if digits]
    return Look.from_json(
        {
            "mode": given.get("mode"),
            "background": page[0] if len(page) == 1 else None,
            "gradient": page if len(page) > 1 else (),
            "accent": f"#{given['accent']}" if "accent" in given else None,
            "text_size": int(given.get("size", 0)),
            "hidden": given["hide"].split("-") if "hide" in given else (),
        }
    )


def render_stylesheet(look: Look) -> str:
    rules = [_root_rule(look, look.mode or "light")]
    if look.mode is None:
        rules.append(f"@media (prefers-color-scheme: dark) {{\n{_root_rule(look, 'dark')}\n}}")
    if look.text_size:
        rules.append(f":root {{ font-size: {TEXT_SCALES[look.text_size]}%; }}")
    rules += [
        f'[data-section="{section}"] {{ display: none !important; }}'
        for section in SECTIONS
        if section in look.hidden
    ]
    return "\n".join(rules) + "\n"


def _root_rule(look: Look, mode: Mode) -> str:
    variables = "".join(f"  --{name}: {value};\n" for name, value in palette(look, mode).items())
    return f":root {{\n  color-scheme: {mode};\n{variables}}}"


def _digits(colour: str) -> str:
    return to_hex(to_rgb(colour)).removeprefix("#")


@lru_cache(maxsize=1024)
def _version(parameters: tuple[tuple[str, str], ...]) -> str:
    """Changes when an upgrade changes the CSS of the same look."""
    css = render_stylesheet(look_from_parameters(dict(parameters)))
    return hashlib.sha256(css.encode()).hexdigest()[:10]
