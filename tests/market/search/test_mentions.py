import pytest

from market.search import singled_out, word_matches
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("message", "titles"),
    [
        ("is the gitar still there?", ["Yamaha guitar", "Guitar strap"]),
        ("I'll take the guitar strap", ["Guitar strap", "Yamaha guitar"]),
        ("the 27 inch monitors please", ["Dell 27 monitor", "Dell 24 monitor"]),
        ("anything for under 27", []),
        ("what is the best thing to do with it", []),
        ("a kayak", []),
    ],
)
def test_titles_that_a_message_mentions(message, titles):
    for title in ("Guitar strap", "Yamaha guitar", "Dell 24 monitor", "Dell 27 monitor"):
        make_listing(title, description="The best thing to take on a kayak.")
    make_listing("Kayak", status="sold")
    assert [listing.title for listing in word_matches(message, 2)] == titles


def test_words_single_out_a_listing_only_while_no_other_has_them_all():
    def named(message):
        return [listing.title for listing in singled_out(message, most=1, fewest_words=2)]

    make_listing("Trek road bike")
    assert (named("the road bike"), named("a bike for 20")) == (["Trek road bike"], [])
    make_listing("Giant road bike")
    assert (named("the road bike"), named("the trek road bike")) == ([], ["Trek road bike"])
