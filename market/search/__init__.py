"""Search over what is for sale: by word at once, and by meaning once a listing is embedded."""

from market.search.columns import SORTS
from market.search.embedder import similarities
from market.search.facets import Facets, search_with_facets
from market.search.filters import Filters
from market.search.indexing import embed_pending, pending_count
from market.search.mentions import is_in_a_title, singled_out, word_matches
from market.search.preload import is_loading, warm_up
from market.search.results import MAX_QUERY_LENGTH, Results, search_listings
from market.search.spelling import is_ordinary, names_goods

__all__ = [
    "MAX_QUERY_LENGTH",
    "SORTS",
    "Facets",
    "Filters",
    "Results",
    "embed_pending",
    "is_in_a_title",
    "is_loading",
    "is_ordinary",
    "names_goods",
    "pending_count",
    "search_listings",
    "search_with_facets",
    "similarities",
    "singled_out",
    "warm_up",
    "word_matches",
]
