"""What one pasted line looks like, before its neighbours are considered."""

import re
from dataclasses import dataclass
from functools import cached_property

from chat.language.words import words
from chat.pile.contact import REMOVED, without_contact
from chat.pile.pricing import Tag, tags_in, without_prices
from market.search.titles import read_title


def _any_of(phrases: str) -> str:
    """A pattern from alternatives that are set apart by semicolons, and wrapped anywhere."""
    unwrapped = " ".join(re.sub(r"\|\n +", "|", phrases).split())
    return f"(?:{unwrapped.replace('; ', '|')})"


_BULLET = re.compile(r"(?:[-*+>–—]\s+|[-•·▪◦‣●○■□☐✓✔→]\s*|\[[ xX]?\]\s*|\(?[0-9]{1,3}[.)]\s+)")
_PRICE_WORDS = _any_of("""asking; price[ds]?; only; just; now; is; it; s; for; all; both; the; lot;
    set; pair; or; best; nearest; offers?; each; per; cash; firm; obo; ono; takes?; i; m; am; want;
    would; like; was; paid; new; to; a; good; home; reduced; at; yours; [0-9]+""")
_CHATTER = _any_of("""hi(?![ -]?(?:fi|hat|vis|top)); hello(?! kitty); hey; dear; greetings;
    good (?:morning|afternoon|evening); thanks; thank you; many thanks; cheers; regards;
    best(?: wishes| regards|,); please; (?:we|i)(?:'re|'m| are| am) (?:moving|leaving|relocating|
    downsizing|clearing|having); (?:moving|garage|yard|estate|house|moving out) (?:sale|clearance);
    downsizing; relocating; clearing out;
    moving(?: out| abroad| house| away| overseas| to| on| next); everything; all (?:items|prices|
    must|of (?:it|these)); (?:local |porch )?pick[ -]?up(?! truck); collection (?:only|from|in);
    collect from; buyer (?:collects|must|pays|to); cash; venmo; paypal; zelle; call(?! of duty);
    text(?! ?book); e-?mail; message; dm; pm; contact; whatsapp; first come; no holds; prices are;
    open to; (?:photos|pics|pictures) (?:on|avail); more (?:to come|photos|items); let me know;
    feel free; here(?:'s| is| are) (?:the|what|a list|my list); located; p\\.?s\\b; sent from;
    (?:can|will|happy to) (?:deliver|ship|post); (?:free )?(?:delivery|shipping); offers""")
_DETAIL = _any_of("""it; its; they; these are; this (?:is|one|has|was); comes?; includes?;
    including; with; has; had; have had; works;
    working order; runs; rides; fits; needs; measures; seats [0-9]; bought; purchased; paid;
    originally; retails?; rrp; no; never (?:been|had); only (?:used|worn|selling); used (?:for|
    once|twice|only|a few); selling (?:because|as|since); reason; some (?:wear|scratches|marks);
    (?:a few|minor|small|slight|light|one) (?:small )?(?:scratch|scuff|mark|wear|dent|chip|
    stain)\\w*;
    (?:from a )?(?:smoke|pet)[ -]free; must go; still; recently; about; approx\\w*; sizes?; in;
    (?:great|good|perfect|ideal) for; both; will; can; was; but; and; or; plus""")
CONDITION = _any_of("""(?:in )?(?:very )?(?:good|great|excellent|mint|perfect|fair|used|new)
    (?:condition|shape); like new; as new; brand new; (?:barely|hardly|never|gently|lightly)
    (?:used|worn|ridden)""")
_LABEL = _any_of("""price; asking; condition; size; dimensions; measurements; colou?r; brand;
    make; model; year; age; material; description; details; notes?; quantity; qty; location;
    mileage; weight; width; height; depth; length; phone; tel; address; category""")
_HEADING = _any_of("""kitchen; (?:living|dining|bed|bath|family|laundry|spare|kids'?) ?room;
    garage; garden; yard; patio; shed; basement; attic; office; outdoors?; furniture; electronics;
    appliances; misc(?:ellaneous)?; other; kids'?; baby; sports; household; decor; free(?:bies)?;
    for sale""")
_STARTS_CHATTER = re.compile(rf"\W*{_CHATTER}(?!\w)", re.IGNORECASE)
_STARTS_DETAIL = re.compile(rf"\(|{_DETAIL}(?![\w-])|{CONDITION}\W*(?:$|[,.;!])", re.IGNORECASE)
_IS_LABELLED = re.compile(rf"{_LABEL}\s*[:=]", re.IGNORECASE)
_IS_HEADING = re.compile(rf"\W*{_HEADING}(?: stuff| items| things)?\W*", re.IGNORECASE)
_TERMS = re.compile(r"[,.]| (?:or|no|cash|if|and)\b", re.IGNORECASE)
_PRICED_KIND = re.compile(
    r"(?:\w+ )?(?:books|games|dvds|cds|records|movies|toys|clothes|tools|plants)\W+\S+ each\W*",
    re.IGNORECASE,
)
_DECORATED = re.compile(r"#+ .*|([=*_~-]{2,}).*\1|\[.*\]|.*:[*_]*")
_OFFERS = re.compile(r"\b(?:selling|for sale|have an?|parting with|getting rid of)\b", re.I)
_LONGEST_HEADING = 10


@dataclass
class Line:
    text: str
    """Without its bullet or number."""
    indent: int = 0
    bulleted: bool = False
    bare: bool = False

    @classmethod
    def read(cls, raw: str) -> "Line":
        text = raw.strip()
        bullet = _BULLET.match(text)
        indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        return cls(text[bullet.end() :] if bullet else text, indent, bool(bullet))

    @cached_property
    def public(self) -> str:
        return without_contact(self.text).replace("’", "'")

    @cached_property
    def tags(self) -> list[Tag]:
        return tags_in(self.public, bare=self.bare)

    @cached_property
    def words(self) -> list[str]:
        """Those that are neither a price nor a way to reach the seller."""
        return words(without_prices(self.public, bare=self.bare).replace(REMOVED, " "))

    @cached_property
    def names_a_thing(self) -> bool:
        return bool(read_title(self.public[:200]).kinds)

    @property
    def offers_a_thing(self) -> bool:
        return self.names_a_thing and bool(self.tags or _OFFERS.search(self.public))

    @cached_property
    def is_only_a_price(self) -> bool:
        """Or a price and its terms: "$520, no trades"."""
        if not self.tags:
            return False
        tag = self.tags[0]
        has_terms = tag.value != 0 and not tag.start and _TERMS.match(self.public, tag.end)
        if has_terms and not self.names_a_thing:
            return True
        return all(re.fullmatch(_PRICE_WORDS, word) for word in self.words)

    @cached_property
    def is_detail(self) -> bool:
        """It says more about the thing before it."""
        if self.is_only_a_price or _IS_LABELLED.match(self.public):
            return True
        return bool(_STARTS_DETAIL.match(self.public)) and not self.names_and_prices

    @cached_property
    def names_and_prices(self) -> bool:
        if not self.tags:
            return False
        name = re.split(r"[,.;]\s", self.public[: self.tags[0].start])[0]
        return not re.match(r"(?i)(?:it|they|comes|includes|with|has|or)\b", name) and bool(
            read_title(name[:200]).kinds
        )

    @cached_property
    def is_chatter(self) -> bool:
        """A greeting, or the terms of the whole sale."""
        if not self.words:
            return not self.tags
        if self.offers_a_thing:
            return False
        reaches_seller = REMOVED in self.public and not (self.tags or self.names_a_thing)
        return reaches_seller or bool(_STARTS_CHATTER.match(self.public))

    @cached_property
    def is_heading(self) -> bool:
        """By its look alone. It is one only if things follow."""
        if _IS_LABELLED.match(self.public) or len(self.words) > _LONGEST_HEADING:
            return False
        if self.public.endswith(":"):
            return True
        if self.bulleted:
            return False
        marked = _DECORATED.fullmatch(self.public) and not self.tags
        return bool(marked or _IS_HEADING.fullmatch(self.public))

    @property
    def prices_a_kind(self) -> bool:
        """Above bullets, "Books - $2 each" is a heading."""
        return bool(not self.bulleted and _PRICED_KIND.fullmatch(self.public))

    @property
    def is_priced_item(self) -> bool:
        return bool(self.tags) and not (self.is_detail or self.is_chatter or self.is_heading)

    @property
    def is_prose(self) -> bool:
        return len(self.words) >= 4 and self.text.endswith((".", "!"))
