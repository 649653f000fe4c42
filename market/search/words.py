"""Text as search sees it. Listings and queries go through the same steps."""

import re
import unicodedata
from functools import lru_cache

DENIED = "¬"
"""Starts a word that the text denies: "no pets" holds ¬pet, and not pet."""

_LETTERS = str.maketrans(
    {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"×": " x ", "″": '"', "”": '"', "’": "'", "™": " ", "½": " 1/2", DENIED: " "}
)
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_POSSESSIVE = re.compile(r"'s\b(?<=\w's)")
_MARKED_UNIT = re.compile(r"""([0-9])(?:( ?"|''|in\b|[ -]in\b(?=\.| x | ?$))|'(?!\w))""")
_SLANG_UNIT = re.compile(r"(?<=[0-9])[ -]?(?:(gig)|(meg)|tera)s?\b(?! bag)")
_STORAGE = re.compile(r"\b(16|32|64|128|256|512)g\b")
"""These sizes are of storage far more often than of weight. A phone's 4G is neither."""
_BEDROOMS = re.compile(
    r"\b([1-9]|one)[ -]?"
    r"(?:br|bd|bdrm?|bedroom|bed(?=s?[ /](?:flat|ap[at]|house|condo|[1-9] ?ba)))s?\b"
)
_WITH = re.compile(r"(?<![\w/.])w/(o(?:ut)?\b)?|(?<=[a-z]{2} )w(?= [a-z]{3})")
_SHORT_YEAR = re.compile(r"(?<!\S)(?:'([0-9]{2})|(0[0-9]))(?= [a-z]{3})")
_HALF = re.compile(r"\b(\w+)(?: and a halfs?| 1/2)\b|(?:(?<=\.5)|(?<=size \d)|(?<=size \d\d))s\b")
_FOUR_WHEEL_DRIVE = re.compile(r"\b(?:4 ?wd|(?:4|four)[ -]wheel[ -]drive)\b")
_INITIALS = re.compile(r"\b([a-z]{1,2})&([a-z])\b")
_DENIAL = re.compile(
    r"\b(?:no|not|never|without) (?:(?:an?|any|the|been|real|original) )*(?!included)"
    r"([a-z]{2,}(?:(?: n?or |/)[a-z]{2,})*)"
)
_DENIAL_AFTER = re.compile(r"\b([a-z]+)(?:-free|(?<=smoke) free|(?<=pet) free| not included)\b")
# Letters and digits part, so that SM58 is "SM 58". The 6s of an iPhone is no 6, and stays whole.
# The first choice is only a short cut for the second.
_TOKEN = re.compile(
    rf"[a-mo-z][^\W\d_]*|(?:{DENIED}|\bnon[ -])?[^\W\d_]+"
    r"|\d+[a-fh-kn-uyz](?![^\W_])|\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?"
    r"|[,;:()\[\]|&!*–—]|(?<=\s)-|-(?=\s)|(?<![0-9+])[/+](?![0-9])(?<![0-9] /)|\.(?=\s)(?<!\s\w\.)"
)
_SAME = {
    "bookshelf": "bookshelves", "child": "children childrens", "knife": "knives", "lens": "lenses",
    "man": "men mens", "mouse": "mice", "scarf": "scarves", "shelf": "shelves", "ski": "skis",
    "tv": "tvs", "pc": "pcs", "cd": "cds", "lp": "lps", "woman": "women womens lady ladys ladies",
    "grey": "gray", "wood": "wooden", "aluminium": "aluminum", "size": "sz", "chevrolet": "chevy",
    "cancelling": "canceling cancellation", "colour": "color colors", "coloured": "colored",
    "centre": "center centers", "theatre": "theater theaters", "fibre": "fiber", "cosy": "cozy",
    "fibreglass": "fiberglass", "mould": "mold molds", "analogue": "analog", "armour": "armor",
    "organiser": "organizer organizers", "steriliser": "sterilizer sterilizers",
    "stabiliser": "stabilizer stabilizers", "synthesiser": "synthesizer synthesizers",
    "gb": "gigs gbs gigabyte gigabytes", "tb": "tbs terabyte terabytes", "mb": "megabyte megabytes",
    "kg": "kgs kilo kilos kilogram kilograms", "g": "gram grams", "hp": "horsepower",
    "cm": "cms centimeter centimeters centimetre centimetres",
    "mm": "millimeter millimeters millimetre millimetres",
    "ft": "foot feet", "lb": "lbs pound pounds", "gal": "gallon gallons", "v": "volt volts",
    "w": "watt watts", "m": "meter meters metre metres", "l": "liter liters litre litres",
    "oz": "ounce ounces", "qt": "quart quarts", "2": "two", "3": "three", "4": "four", "5": "five",
    "6": "six", "7": "seven", "8": "eight", "9": "nine", "10": "ten",
    "11": "eleven", "12": "twelve", "13": "thirteen", "14": "fourteen", "15": "fifteen",
    "16": "sixteen",
}  # fmt: skip
_USUAL = {other: word for word, others in _SAME.items() for other in others.split()}
_NO_SINGULAR = frozenset({"clothes", "glasses", "jeans", "lens", "series", "shorts"})
UNITS = frozenset(
    {"inch", "cm", "mm", "m", "ft", "kg", "g", "lb", "oz", "l", "ml", "gal", "qt", "mb", "gb", "tb"}
    | {"v", "w", "cc", "hp", "hz", "mah"}
)


def fold(text: str) -> str:
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_LETTERS)).lower()
        text = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", text))
    return _POSSESSIVE.sub("", text)


def typed_tokens(text: str) -> list[str]:
    """Words, numbers and the marks that end a clause. `singular` finishes each."""
    text = _MARKED_UNIT.sub(lambda m: f"{m[1]}{'inch' if m[2] else 'ft'} ", fold(text))
    text = _SLANG_UNIT.sub(lambda m: "gb" if m[1] else "mb" if m[2] else "tb", text)
    text = _STORAGE.sub(r"\1gb", text)
    text = _WITH.sub(lambda m: "without " if m[1] else "with ", text).replace("  ", " ")
    text = _SHORT_YEAR.sub(lambda m: _year(m[1] or m[2]), text)
    text = _FOUR_WHEEL_DRIVE.sub("4x4", _HALF.sub(_half, text))
    text = _INITIALS.sub(r"\1\2", text) if "&" in text else text  # AT&T
    text = _BEDROOMS.sub(lambda m: f"{m[1].replace('one', '1')} bedroom", text)
    if "free" in text or "not included" in text:
        text = _DENIAL_AFTER.sub(rf" {DENIED}\1", text)
    return _TOKEN.findall(_DENIAL.sub(_denied, text))


def tokens_of(text: str) -> list[str]:
    return list(map(singular, typed_tokens(text)))


def words_of(text: str) -> list[str]:
    return list(filter(is_word, tokens_of(text)))


def is_word(token: str) -> bool:
    return token[-1].isalnum()


def is_number(token: str) -> bool:
    return token[0].isdigit()


@lru_cache(maxsize=32768)
def singular(word: str) -> str:
    """Only plurals are folded: a stemmer would make "training wheels" a match for "train"."""
    if word[0] == DENIED:
        return DENIED + singular(word[1:])
    if word[0].isdigit():
        return word.rstrip("0").rstrip(".") if "." in word else word.replace(",", "")
    if word.startswith(("non ", "non-")):
        word = "non" + word[4:]
    if word in _USUAL:
        return _USUAL[word]
    if word in _NO_SINGULAR or len(word) < 4 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith(("sses", "xes", "ches", "shes")) and len(word) > 4:
        return word[:-2]
    word = word.removesuffix("s")
    # Both "battery" and "hoodie" take -ies.
    return word[:-2] + "y" if word.endswith("ie") and len(word) > 3 else word


def plurals(word: str) -> list[str]:
    guesses = (word + "s", word + "es", word[:-1] + "ies", *_SAME.get(word, "").split())
    return [guess for guess in guesses if guess.endswith("s") and singular(guess) == word]


def joined(first: str, second: str) -> str:
    """Neighbours as one term, so that "Red Bull" and "redbull" meet. 4 and 8 do not make 48."""
    return f"{first} {second}" if first[-1].isdigit() and is_number(second) else first + second


def _year(digits: str) -> str:
    return f"{19 if digits > '39' else 20}{digits}"


def _half(match: re.Match[str]) -> str:
    """Shoes come in "nine and a half", and are called "the 9.5s"."""
    if not match[1]:
        return ""
    return f"{whole}.5" if (whole := _USUAL.get(match[1], match[1])).isdigit() else match[0]


def _denied(match: re.Match[str]) -> str:
    return " ".join(DENIED + word for word in re.split(" n?or |/", match[1]))
