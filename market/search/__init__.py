"""Search over what is for sale: by word at once, and by meaning once a listing is embedded."""

from market.search.criteria import DEFAULT_RADIUS_KM, MAX_QUERY_LENGTH, OR_BETTER, SORTS, Search
from market.search.embedder import similarities
from market.search.facets import Facets, search_with_facets
from market.search.goods import is_implied
from market.search.indexing import embed_pending, pending_count
from market.search.naming import best_named, holds_every_word, is_titled, singled_out, word_matches
from market.search.preload import is_loading, warm_up
from market.search.query import childs_age
from market.search.results import Matcher, Results, search_listings
from market.search.spelling import as_meant
from market.search.titles import thing_named

__all__ = [
    "DEFAULT_RADIUS_KM",
    "MAX_QUERY_LENGTH",
    "OR_BETTER",
    "SORTS",
    "Facets",
    "Matcher",
    "Results",
    "Search",
    "as_meant",
    "best_named",
    "childs_age",
    "embed_pending",
    "holds_every_word",
    "is_implied",
    "is_loading",
    "is_titled",
    "pending_count",
    "search_listings",
    "search_with_facets",
    "similarities",
    "singled_out",
    "thing_named",
    "warm_up",
    "word_matches",
]
