"""The operator's Markdown as HTML. Raw HTML and unsafe links stay text."""

import re
from functools import cache, lru_cache
from threading import Lock

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

SCHEMES = ("http", "https", "mailto", "tel")

# The finder of bare addresses keeps its place in the text on itself.
_parsing = Lock()


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        scheme = re.match(r"([^/?#]*):", url)
        return scheme is None or scheme[1].lower() in SCHEMES


@lru_cache(maxsize=64)
def page_html(text: str) -> SafeString:
    with _parsing:
        return SafeString(_for_pages().render(text))


@lru_cache(maxsize=64)
def answer_html(text: str) -> SafeString:
    """Word for word, with only its line breaks and links marked up. It fits inside a paragraph."""
    with _parsing:
        return SafeString(_for_answers().renderInline(text))


@cache
def _for_pages() -> MarkdownIt:
    parser = _Markdown("gfm-like", {"html": False, "breaks": True})
    parser.core.ruler.push("fit_the_page", _fit_the_page)
    # The content security policy would block a picture from elsewhere, so it becomes a link.
    return parser.disable("image")


@cache
def _for_answers() -> MarkdownIt:
    parser = _Markdown("zero", {"breaks": True, "linkify": True})
    return parser.enable(["newline", "link", "autolink", "linkify"])


def _fit_the_page(state: StateCore) -> None:
    for token in state.tokens:
        # The page's title is its one h1.
        if token.tag == "h1":
            token.tag = "h2"
        # A column's alignment, which the content security policy allows only as a class.
        if style := token.attrs.pop("style", None):
            token.attrSet("class", str(style).removeprefix("text-align:"))
