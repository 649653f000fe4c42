"""What one pasted line looks like, before its neighbours are considered."""

import re
from dataclasses import dataclass
from functools import cached_property

from chat.language.words import words
from chat.pile.parsing.contact import REMOVED, without_contact
from chat.pile.parsing.pricing import Tag, tags_in, without_prices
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
    (?:i |we )?(?:can|will|happy to) (?:deliver|ship|post);
    (?:free )?(?:delivery|shipping); offers""")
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
_REFERS_BACK = re.compile(
    r"(?i)(?:it'?s|it \w+s|they|this is|these are|comes|includes|with|has|or)\b"
)
_SPEAKS = re.compile(
    r"\b(?:I|[Ww]e|it|you|is|are|will|[Aa]sking|also|available|(?:for|\S+[0-9]) extra|for free)\b"
)
_PRICES_ALL = re.compile(
    r"(?i)\W*(?:take |buy )?(?:everything|(?:it )?all)"
    r"(?: (?:items|prices|of|for|is|are|in|must|else|here|below)\b|\W*[$€£¥₹0-9]|\W+free)"
)
_SOLD = re.compile(
    r"""[*(\[]{0,3}(?<!\bbe[ ])(?<!\bnot[ ])(?<!\buntil[ ])(?<!\bonce[ ])(?<!\bwhen[ ])(?<!\bif[ ])
    (?: (?:^\W{0,9}sold|\b(?-i:SOLD)|\bsold(?![ ][a-z]))\b
        (?![ -](?:as|separately|individually|together|with|in|by|new|out[ ]\w+|the|my|our)\b)
      | (?<=[^a-z ])[ ]?(?:gone|taken)(?=\W*$)
    )[*)\]!:]*""",
    re.IGNORECASE | re.VERBOSE,
)
_STRUCK_OUT = re.compile(r"~~[^~]+~~")
_LONGEST_HEADING = 10
_LONGEST_TITLE = 15


def without_sold(text: str) -> str:
    return _SOLD.sub("", text).strip()


@dataclass
class Line:
    text: str
    """Without its bullet or number."""
    indent: int = 0
    bulleted: bool = False
    bare: bool = False
    bullet: str = ""

    @classmethod
    def read(cls, raw: str) -> "Line":
        text = raw.strip()
        bullet = _BULLET.match(text)
        indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        mark = bullet[0] if bullet else ""
        return cls(text.removeprefix(mark), indent, bool(mark), bullet=mark)

    @cached_property
    def public(self) -> str:
        return without_sold(without_contact(self.text)).replace("’", "'")

    @cached_property
    def is_sold(self) -> bool:
        says_so = _SOLD.search(self.text) and (self.tags or not self.is_prose)
        return bool(says_so or _STRUCK_OUT.fullmatch(self.text))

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
        is_model = self.words and all(map(str.isdigit, self.words))
        return not is_model and all(re.fullmatch(_PRICE_WORDS, word) for word in self.words)

    @cached_property
    def is_detail(self) -> bool:
        """It says more about the thing before it."""
        is_signed = any(tag.signed for tag in self.tags)
        if self.is_only_a_price or (_IS_LABELLED.match(self.public) and not is_signed):
            return True
        if self.is_sold:
            return not self.words
        # Any word can begin a thing's name, as in "Can opener $2".
        return not self.tags and bool(_STARTS_DETAIL.match(self.public))

    @property
    def refers_back(self) -> bool:
        return bool(_REFERS_BACK.match(self.public) or _IS_LABELLED.match(self.public))

    @property
    def is_marked(self) -> bool:
        return bool(self.tags) or self.is_sold

    @property
    def prices_all(self) -> bool:
        return bool(self.tags and _PRICES_ALL.match(self.public))

    @cached_property
    def is_chatter(self) -> bool:
        """A greeting, or the terms of the whole sale."""
        if self.is_marked:
            is_terms = self.speaks and _STARTS_CHATTER.match(self.public)
            return self.prices_all or bool(is_terms and not (self.offers_a_thing or self.is_sold))
        if self.names_a_thing and _OFFERS.search(self.public):
            return False
        reaches_seller = REMOVED in self.public and not self.names_a_thing
        return not self.words or reaches_seller or bool(_STARTS_CHATTER.match(self.public))

    @cached_property
    def is_heading(self) -> bool:
        """By its look alone. It is one only if things follow."""
        if _IS_LABELLED.match(self.public) or len(self.words) > _LONGEST_HEADING:
            return False
        if self.text.endswith(":") or self.public.endswith(":"):
            return True
        if self.bulleted:
            return False
        marked = _DECORATED.fullmatch(self.public) and not self.tags
        return bool(marked or _IS_HEADING.fullmatch(self.text))

    @property
    def prices_a_kind(self) -> bool:
        """Above bullets, "Books - $2 each" is a heading."""
        return bool(not self.bulleted and _PRICED_KIND.fullmatch(self.public))

    @property
    def is_entry(self) -> bool:
        """It names something, and prices it or says that it has gone."""
        return self.is_marked and not (self.is_detail or self.is_chatter or self.is_heading)

    @property
    def is_prose(self) -> bool:
        return len(self.words) >= (4 if self.text.endswith((".", "!")) else _LONGEST_TITLE)

    @property
    def speaks(self) -> bool:
        """It is worded as a remark to the reader, which a name is not."""
        return self.refers_back or bool(_SPEAKS.search(self.public))

    @property
    def is_sentence(self) -> bool:
        return self.is_prose or self.speaks

    @property
    def is_title(self) -> bool:
        """It reads as a thing's name, even without a price."""
        is_other = self.is_detail or self.is_sentence or self.is_chatter or self.is_heading
        return self.names_a_thing and not is_other
