import re
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from market.look import Look
from market.look.contrast import contrast, mix, to_hex, to_rgb
from market.look.palette import palette
from market.look.values import SiteColours

channels = st.integers(0, 255) | st.sampled_from([0, 255])
colours = st.tuples(channels, channels, channels).map(to_hex)
accents = st.none() | colours
looks = st.builds(Look, background=st.none() | colours, accent=accents) | st.builds(
    Look, gradient=st.lists(colours, min_size=2, max_size=7).map(tuple), accent=accents
)
sites = st.builds(SiteColours, *[st.just("") | colours] * 3)


def test_contrast_is_wcags():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast(to_rgb("#767676"), (255, 255, 255)) == pytest.approx(4.54, abs=0.01)


@given(looks, st.sampled_from(["light", "dark"]), sites)
@example(Look(), "light", SiteColours())
@example(Look(), "dark", SiteColours())
@example(Look(), "dark", SiteColours("black", "white", "white"))
@example(Look(), "light", SiteColours("white", "gray", "black"))
@example(Look(gradient=("black", "white")), "light", SiteColours())
@example(Look(gradient=("red", "#00a000")), "light", SiteColours())
def test_every_text_is_readable_on_its_background(look, mode, site):
    variables = palette(look, mode, site)
    stops = [to_rgb(stop) for stop in re.findall("#[0-9a-f]{6}", variables["page"])]
    page = stops + [mix(a, b, step / 100) for a, b in pairwise(stops) for step in range(100)]
    pairs = [("page-text", colour) for colour in page]
    pairs += [(f"on-{fill}", to_rgb(variables[fill])) for fill in ("accent", "banner")]
    for text in ("text", "muted", "link", "danger", "good", "warn"):
        pairs += [(text, to_rgb(variables[surface])) for surface in ("surface", "surface-2")]
    pairs += [(tone, to_rgb(variables[f"{tone}-soft"])) for tone in ("danger", "good", "warn")]
    assert min(contrast(to_rgb(variables[text]), behind) for text, behind in pairs) >= 4.5


def test_colours_that_are_readable_stay_as_chosen():
    assert palette(Look(background="gray"), "light")["page"] == "#808080"
    variables = palette(Look(gradient=("pink", "yellow"), accent="teal"), "light")
    assert variables["page"] == "linear-gradient(135deg, #ffc0cb, #ffff00)"
    assert variables["accent"] == "#008080"
