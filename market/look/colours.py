"""People's words for a colour, as a CSS name or hex."""

import re

import webcolors
from rapidfuzz import process
from rapidfuzz.distance import OSA

from market.look.contrast import BLACK, WHITE, mix, to_hex, to_rgb

MAX_WORDS_LENGTH = 80
CSS_NAMES = frozenset(webcolors.names())
OTHER_NAMES = {
    "amber": "#ffbf00", "apricot": "#fbceb1", "aubergine": "#472c4c", "avocado": "#568203",
    "blush": "#f4c2c2", "brass": "#b5a642", "brick": "#a5402d", "bronze": "#cd7f32",
    "burgundy": "#800020", "burntorange": "#cc5500", "butter": "#fff1a8", "camel": "#c19a6b",
    "caramel": "#c68e4e", "cerise": "#de3163", "cerulean": "#007ba7", "champagne": "#f7e7ce",
    "charcoal": "#36454f", "cherry": "#d2042d", "cobalt": "#0047ab", "coffee": "#6f4e37",
    "copper": "#b87333", "cream": "#fffdd0", "denim": "#1560bd", "ebony": "#282c34",
    "eggplant": "#614051", "eggshell": "#f0ead6", "emerald": "#2e9e62", "graphite": "#383b40",
    "grape": "#6f2da8", "honey": "#eba937", "jade": "#00a86b", "lemon": "#fff44f",
    "lilac": "#c8a2c8", "mahogany": "#6e2c1f", "mango": "#ffb02e", "mauve": "#b784a7",
    "mint": "#aaf0d1", "mocha": "#967969", "moss": "#8a9a5b", "mustard": "#e1ad01",
    "ocean": "#1a6e9e", "ochre": "#cc7722", "offwhite": "#faf9f6", "peach": "#ffcba4",
    "pearl": "#eae0c8", "periwinkle": "#ccccff", "pistachio": "#93c572", "pumpkin": "#ff7518",
    "raspberry": "#e30b5c", "rebeccapurple": "#663399", "rose": "#f08ca8", "rosegold": "#b76e79",
    "ruby": "#9b111e", "rust": "#b7410e", "saffron": "#f4c430", "sage": "#9caf88",
    "sand": "#e2ca9a", "sapphire": "#0f52ba", "scarlet": "#ff2400", "seafoam": "#93e9be",
    "sepia": "#704214", "stone": "#adaa9e", "strawberry": "#fc5a6d", "tangerine": "#f28500",
    "taupe": "#8b8589", "terracotta": "#c8643c", "vanilla": "#f3e5ab", "vermilion": "#e34234",
    "wine": "#722f37",
}  # fmt: skip
ALIASES = {
    "forest": "forestgreen", "golden": "gold", "midnight": "midnightblue", "sky": "skyblue",
    "slate": "slategray", "steel": "steelblue",
}  # fmt: skip
NAMES = {name: name for name in sorted(CSS_NAMES)} | OTHER_NAMES | ALIASES

# Each shade word lists the beginnings of the CSS names that can stand for it, best first.
LIGHTER = dict.fromkeys(("pale", "pastel", "soft", "faint", "muted", "dusty"), ("pale", "light"))
LIGHTER |= dict.fromkeys(("light", "lighter", "baby", "ice", "powder"), ("light", "pale"))
DARKER = dict.fromkeys(("dark", "darker", "deep", "rich", "blood", "midnight"), ("dark", "deep"))
BRIGHTER = dict.fromkeys(("bright", "hot", "neon", "vivid", "electric", "shocking"), ("hot",))
NEAREST_SHADES = {("light", "purple"): "mediumpurple", ("hot", "green"): "limegreen"}
NOT_TYPOS = frozenset({"back", "blank", "block", "old", "off", "site", "while", "write"})
SHADES = LIGHTER | DARKER | BRIGHTER
FILLERS = frozenset({"a", "an", "the", "color", "colour", "colored", "coloured", "shade", "of"})

HEX = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})|((?=.*[0-9])[0-9a-f]{6}|f{6}|f{3})")
RGB_CALL = re.compile(r"rgb\s*\(?\s*([0-9]{1,3})[\s,]+([0-9]{1,3})[\s,]+([0-9]{1,3})\s*\)?")


def resolve_colour(words: str) -> str | None:
    """The CSS name where the words hold one, else `#rrggbb`, else None."""
    if len(words) > MAX_WORDS_LENGTH:
        return None
    text = words.lower().strip(" \t\r\n.,!?'\"")
    if match := HEX.fullmatch(text):
        return to_hex(to_rgb(f"#{match[1] or match[2]}"))
    if match := RGB_CALL.fullmatch(text):
        red, green, blue = map(int, match.groups())
        return to_hex((red, green, blue)) if max(red, green, blue) < 256 else None
    if not re.fullmatch(r"[a-z\s_-]+", text):
        return None
    parts = [part for part in re.findall("[a-z]+", text) if part not in FILLERS]
    return _named("".join(parts)) or _from_words([_respell(part) for part in parts])


def a_shade(direction: str, colour: str) -> str:
    """One step "lighter" or "darker", small enough to be asked for again."""
    return to_hex(mix(to_rgb(colour), WHITE if direction in LIGHTER else BLACK, 0.3))


def _from_words(parts: list[str]) -> str | None:
    for start in range(len(parts)):
        for end in range(len(parts), start, -1):
            if parts[start] in SHADES and end == start + 1 < len(parts):
                continue
            if colour := _named("".join(parts[start:end])):
                # In "yellowish green" the last word is the colour; in "navy blue" the first.
                if parts[start].endswith("ish") and end < len(parts):
                    continue
                shade = next((part for part in parts[:start] if part in SHADES), None)
                return _shaded(colour, shade) if shade else colour
    return None


def _named(word: str) -> str | None:
    if word in NAMES:
        return NAMES[word]
    if word.endswith("ish"):
        root = word.removesuffix("ish")
        return NAMES.get(root) or NAMES.get(root + "e") or NAMES.get(root[:-1])
    return None


def _shaded(colour: str, shade: str) -> str:
    for beginning in SHADES[shade]:
        if beginning + colour in CSS_NAMES:
            return beginning + colour
        if (beginning, colour) in NEAREST_SHADES:
            return NEAREST_SHADES[beginning, colour]
    if shade in BRIGHTER:
        return colour
    towards, share = (WHITE, 0.55) if shade in LIGHTER else (BLACK, 0.4)
    return to_hex(mix(to_rgb(colour), towards, share))


def _respell(word: str) -> str:
    if _named(word) or word in SHADES or word in NOT_TYPOS or len(word) < 3:
        return word
    known = [name for name in (*NAMES, *SHADES) if name[0] == word[0]]
    if len(word) < 5:
        # One changed letter turns too many short words into colours: "bold", "real", "link".
        known = [name for name in known if len(name) > len(word) or sorted(name) == sorted(word)]
    edits = 1 if len(word) < 7 else 2
    close = process.extract(word, known, scorer=OSA.distance, score_cutoff=edits, limit=None)
    if not close:
        return word
    return min(close, key=lambda hit: (hit[1], hit[0] not in CSS_NAMES, -len(hit[0])))[0]
