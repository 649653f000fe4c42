"""A change of look, and a colour, in words."""

import re
from colorsys import rgb_to_hls

from django.utils.text import get_text_list

from market.content.queries import site_texts
from market.look.colours import OTHER_NAMES
from market.look.contrast import luminance, to_rgb
from market.look.values import Look

_NAMED = {code: name for name, code in OTHER_NAMES.items()}
_WORD = re.compile(
    "light|dark|medium|pale|deep|hot|blue|green|red|white|gr[ae]y|pink|orange|yellow|violet|brown"
    "|purple|goldenrod|gold|cream|rose|blush|almond|drab|chiffon|puff|whip|lace|smoke"
)
_HUES = (
    (15, "red"), (42, "orange"), (68, "yellow"), (160, "green"), (190, "teal"), (255, "blue"),
    (295, "purple"), (345, "pink"), (360, "red"),
)  # fmt: skip


def colour_name(colour: str) -> str:
    """Gives “sky blue” for skyblue, and “pale green” for a hex code that has no name."""
    name = _NAMED.get(colour, colour)
    if not name.startswith("#"):
        return " ".join(_WORD.sub(r" \g<0> ", name).split())
    red, green, blue = (channel / 255 for channel in to_rgb(colour))
    turn, lightness, _ = rgb_to_hls(red, green, blue)
    shade = "dark " if lightness < 0.3 else "pale " if lightness > 0.7 else ""
    if max(red, green, blue) - min(red, green, blue) < 0.06:
        return "black" if lightness < 0.1 else "white" if lightness > 0.95 else f"{shade}grey"
    hue = next(name for end, name in _HUES if turn * 360 <= end)
    return "brown" if hue == "orange" and lightness < 0.4 else shade + hue


def _beside(new: str, old: str | None) -> str:
    """Two shades may have one name."""
    if old and colour_name(old) == colour_name(new):
        shade = "lighter" if luminance(to_rgb(new)) > luminance(to_rgb(old)) else "darker"
        return f"a {shade} {colour_name(new).removeprefix('dark ').removeprefix('pale ')}"
    return colour_name(new)


def described_change(before: Look, after: Look) -> str:
    """One sentence on what is different now."""
    clauses = []
    if after.mode != before.mode:
        mode = f"your page is in {after.mode} mode" if after.mode else f"{before.mode} mode is off"
        clauses.append(mode)
    if after.page_colours != before.page_colours:
        if after.background:
            colours = _beside(after.background, before.background)
        else:
            colours = " to ".join(map(colour_name, after.gradient))
        if before.gradient and not after.gradient:
            clauses.append("the gradient is gone")
        if after.gradient:
            clauses.append(f"the background fades from {colours}")
        elif colours or before.background:
            clauses.append(f"the background is {colours or 'its usual colour'}")
    if after.accent != before.accent:
        colour = _beside(after.accent, before.accent) if after.accent else "their usual colour"
        clauses.append(f"the buttons are {colour}")
    if after.text_size != before.text_size:
        size = "larger" if after.text_size > before.text_size else "smaller"
        clauses.append(f"the text is {size if after.text_size else 'its usual size'}")
    for slot, usual in site_texts().items():
        if after.texts.get(slot) != before.texts.get(slot):
            clauses.append(f"the {slot} says “{after.texts.get(slot, usual)}”")
    for section in sorted(after.hidden ^ before.hidden):
        verb = "are" if section.endswith("s") else "is"
        clauses.append(f"the {section} {verb} {'hidden' if section in after.hidden else 'back'}")
    return f"Now {get_text_list(list(clauses), 'and')}." if clauses else ""
