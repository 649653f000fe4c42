import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from market.content.markdown import answer_html, page_html

TAGS = {
    *("p", "br", "a", "em", "strong", "s", "code", "pre", "blockquote", "ul", "ol", "li", "hr"),
    *("h2", "h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"),
}
PIECES = [
    *("[a](", "![a](", "[a]: ", "[a]", ")", "<", ">", '"', " ", "\n", "# ", "- ", "`", "*", "\\"),
    *("javascript:x", "JaVa&#83;cript:x", "data:image/png;x", "https://a.org", "/b", "a@b.org"),
    *("<script>", "<img src=x onerror=y>", " onclick=z", "|a|b|\n|-:|:-|\n", "&#9;", "\t"),
]


def test_a_page_has_headings_lists_tables_and_links():
    html = page_html("# Rules\n- **No** [junk](/help/)\n\nOne\nTwo a@b.org\n\n|Fee|\n|--:|\n|2|")
    for part in (
        "<h2>Rules</h2>",
        '<li><strong>No</strong> <a href="/help/">junk</a></li>',
        'One<br />\nTwo <a href="mailto:a@b.org">a@b.org</a>',
        '<td class="right">2</td>',
    ):
        assert part in html


def test_an_answer_is_kept_word_for_word_but_for_its_links():
    assert answer_html("# 1 *a* <b>\n\n- See [terms](/t/) or https://a.org/x.") == (
        '# 1 *a* &lt;b&gt;<br>\n<br>\n- See <a href="/t/">terms</a> or '
        '<a href="https://a.org/x">https://a.org/x</a>.'
    )


@pytest.mark.parametrize("render", [page_html, answer_html])
@pytest.mark.parametrize(
    "text", ["<script>x</script>", "[a](javascript:x)", "[a](data:image/png;x)", "<vbscript:x>"]
)
def test_raw_html_and_unsafe_links_stay_text(render, text):
    html = BeautifulSoup(render(text), "html.parser")
    assert html.get_text().strip() == text
    assert not html.select("a, script")


@settings(max_examples=120)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_no_text_makes_a_tag_or_a_link_that_could_run(text):
    for tag in BeautifulSoup(page_html(text) + answer_html(text), "html.parser").find_all():
        assert tag.name in TAGS
        assert set(tag.attrs) <= {"href", "title", "class", "start"}
        assert not tag.get("href", "").strip().lower().startswith(("javascript:", "data:"))
