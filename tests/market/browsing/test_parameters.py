from decimal import Decimal
from urllib.parse import urlsplit

import pytest
from django.http import QueryDict
from hypothesis import given, settings
from hypothesis import strategies as st

from market.browsing import browse_url, parameters_of, parts_of, save_search_url, search_from
from market.core.errors import Refused
from market.search import SORTS, Search

WORDS = ["bike", "not", "under", "$100", '"oak"', "-red", "or", "&q=", "Røde", "50%", ","]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
several = st.lists(phrases, max_size=3, unique=True).map(tuple)

EVERYTHING = Search(
    query="couch",
    required=("blue",),
    excluded=("leather",),
    min_price=Decimal(50),
    max_price=Decimal(300),
    category="home",
    fields=("year>=2005",),
    unstated=True,
    condition="like_new",
    ships=True,
    place="Docks",
    near=("berkeley", "Atlantis Mall"),
    radius_km=16,
    sort="distance",
)


def read(url):
    return search_from(QueryDict(urlsplit(url).query))


def test_every_field_is_carried_by_both_addresses_and_in_storage():
    assert all(dict(EVERYTHING).values())
    assert read(browse_url(EVERYTHING)) == search_from(parameters_of(EVERYTHING)) == EVERYTHING
    assert read(save_search_url(EVERYTHING)) == EVERYTHING.but(sort=None)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.builds(
        Search,
        query=phrases,
        required=several,
        excluded=several,
        max_price=st.none() | st.decimals(0, 10**6, places=2),
        near=several.filter(bool),
        radius_km=st.none() | st.integers(0, 500),
        sort=st.none() | st.sampled_from(SORTS),
    )
)
def test_any_search_reads_back_the_same(search):
    assert read(browse_url(search)) == search


def test_a_typed_box_is_read_for_its_budget():
    assert read("?q=bikes+under+$100") == Search.parse("bikes under $100")
    assert read("?q=bikes+under+$100").max_price <= 100


def test_required_words_do_not_carry_over_to_a_new_search():
    assert read("?q=tv&was=tv&required=sony").required == ("sony",)
    assert read("?q=sofa&was=tv&required=sony") == Search(query="sofa")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("near=a&radius_km=-1", "Distance: "),
        ("near=a&radius_km=nan", "Distance: "),
        ("&".join(f"near={n}" for n in range(11)), "Near: Give at most 10"),
        (f"excluded={'a' * 301}", "at most 300 characters"),
        ("q=bike+under+$5&min_price=9", "below the minimum"),
    ],
)
def test_a_bad_parameter_is_named(query, cause):
    with pytest.raises(Refused, match=cause):
        read(f"?{query}")


@pytest.mark.django_db
def test_each_part_is_named_and_removes_only_itself():
    parts = parts_of(EVERYTHING.but(fields=(), unstated=False))
    labels = [part.label for part in parts]
    assert " | ".join(labels).replace("\xa0", " ") == (
        "couch | with blue | not leather | in home | $50 to $300 | condition: like new"
        " | pickup in Docks | within 10 mi of Berkeley, CA | within 10 mi of Atlantis Mall"
        " | with shipping | nearest first"
    )
    for part in parts:
        left = [each.label for each in parts_of(part.without)]
        assert left == [label for label in labels if label != part.label]


@pytest.mark.django_db
def test_the_last_place_takes_its_radius_and_order_with_it():
    part = parts_of(Search(near=("94618",), radius_km=0, sort="distance"))[0]
    assert (part.label, part.without) == ("in Oakland, CA", Search())
