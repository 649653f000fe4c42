"""A search as people meet it: in an address, in a form, and as chips that a tap removes."""

from market.browsing.parameters import browse_url, parameters_of, save_search_url, search_from
from market.browsing.parts import Part, parts_of

__all__ = ["Part", "browse_url", "parameters_of", "parts_of", "save_search_url", "search_from"]
