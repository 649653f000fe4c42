"""Usernames that pose as the site or its staff."""

import re
from collections.abc import Iterable
from itertools import pairwise

from market.safety.lookalikes import unmasked

TITLES = (
    *("admin", "administrator", "moderator", "moderation", "support", "staff", "helpdesk"),
    *("official", "webmaster", "noreply", "customerservice", "customercare", "trustandsafety"),
)
"""No word of a name may be one of these."""
ROLES = (
    *("help", "security", "safety", "billing", "payment", "verification", "verified", "system"),
    *("operator", "service", "team", "account", "info", "notification"),
)
"""These are refused alone, or beside the site's name: “TeamRocket” is nobody's staff."""
FILLERS = (
    *("the", "real", "site", "customer", "desk", "center", "centre"),
    *("mod", "bot", "hq", "app", "com", "org"),
)

_ALIKE = str.maketrans("l1|!0345@$7", "iiiioeasast")


def poses_as_site(name: str, site_names: Iterable[str]) -> bool:
    sites = [re.sub(r"(?i)^the\s+", "", each) for each in site_names]
    site, title, role, filler = map(_any_of, (sites, TITLES, ROLES, FILLERS))
    staff = f"{title}|{role}"
    # Some letters pass for Latin ones only as capitals, and some only as small letters.
    for seen in {unmasked(name), unmasked(name.casefold())}:
        words = re.findall(r"[^\W_]+", seen) + re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", seen)
        pairs = map("".join, pairwise(re.findall(r"[^\W_]+", seen)))
        if any(re.fullmatch(title, _shape(word)) for word in (*words, *pairs)):
            return True
        for whole in {_shape(seen), _shape(re.sub(r"^[\d\W_]+|[\d\W_]+$", "", seen))}:
            # Not "++", which Python before 3.11.5 gets wrong after a group.
            is_all_ours = re.fullmatch(f"(?>{site}|{staff}|{filler})+", whole)
            if is_all_ours and re.search(f"{site}|{staff}", whole):
                return True
            if re.search(f"(?:{site})(?:{title})|(?:{title})(?:{site})", whole):
                return True
        if re.search(site, _shape(seen)) and any(re.fullmatch(role, _shape(w)) for w in words):
            return True
    return False


def _shape(text: str) -> str:
    """The same for spellings that a hurried reader takes for each other."""
    letters = re.sub(r"[\W_]", "", unmasked(text.casefold()).translate(_ALIKE))
    return re.sub(r"(.)\1+", r"\1", letters.replace("rn", "m").replace("vv", "w"))


def _any_of(words: Iterable[str]) -> str:
    """A pattern for their shapes. One that follows its own first letter has lost it."""
    shapes = sorted(filter(None, map(_shape, words)), key=len, reverse=True)
    return "|".join(f"(?:{s[0]}|(?<={s[0]})(?=.)){s[1:]}s?" for s in shapes if s[1:]) or "(?!)"
