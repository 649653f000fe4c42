"""A shop's HTML description, as the text that a browser would show."""

import html
import re
from html.parser import HTMLParser

PARAGRAPHS = {"p", "ul", "ol", "dl", "table", "blockquote", "hr", *(f"h{n}" for n in range(1, 7))}
LINES = {"div", "li", "tr", "dt", "dd", "section", "article", "pre", "figure", "center"}
UNSEEN = {"script", "style", "title", "template", "svg", "iframe", "noscript"}
INLINE = {"a", "b", "i", "u", "em", "strong", "span", "font", "br", "img", "meta", "sup", "small"}
MAX_LENGTH = 200_000
MAX_TAG_STARTS = 5000
"""Both bound the parser's time. A listing has no room for the text that lies past them."""

_TAG = re.compile(
    rf"</?(?:{'|'.join(sorted(PARAGRAPHS | LINES | UNSEEN | INLINE))})(?:\s[^<>]*)?/?>|<!--", re.I
)
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")


def to_text(cell: str) -> str:
    """Text with no known tag is left as it is: `<5 years old> & sound` is not HTML."""
    if "<" not in cell or not _TAG.search(cell):
        return unescape(cell)
    cell = re.sub(r"data:[a-z/+]{1,30};base64,[\w+/=]+|<!\[CDATA\[|\]\]>", "", cell)[:MAX_LENGTH]
    cell = "<".join(cell.split("<")[:MAX_TAG_STARTS])
    # WordPress leaves paragraphs as bare line breaks, and adds their tags only for display.
    parser = _Text(keep_breaks=not re.search(r"<(p|br|div)\b", cell, re.I))
    # The parser gives up at a marked section that it does not know, and at an endless number.
    parser.feed(re.sub(r"&#[0-9]{8,}", "", cell.replace("<![", "<!")))
    parser.close()
    lines = (" ".join(line.split()) for line in "".join(parser.parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).replace("•\n\n", "• ").strip()


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


class _Text(HTMLParser):
    def __init__(self, *, keep_breaks: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._keep_breaks = keep_breaks
        self._hidden_by = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in UNSEEN:
            self._hidden_by = self._hidden_by or tag
        self._break_at(tag)
        self.parts += {"br": ["\n"], "li": ["• "], "td": [" "], "th": [" "]}.get(tag, [])

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_by:
            self._hidden_by = ""
        self._break_at(tag)

    def handle_data(self, data: str) -> None:
        if not self._hidden_by and (data.strip() or not self._at_line_start):
            self.parts.append(data if self._keep_breaks else data.replace("\n", " "))

    @property
    def _at_line_start(self) -> bool:
        return not self.parts or self.parts[-1].endswith("\n")

    def _break_at(self, tag: str) -> None:
        if tag in PARAGRAPHS:
            self.parts.append("\n\n")
        elif tag in LINES and not self._at_line_start:
            self.parts.append("\n")
