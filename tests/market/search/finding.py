from market.queries import listings_by_id
from market.search import search_listings


def found(query="", **filters):
    results = search_listings(query=query, **filters)
    return [listing.title for listing in listings_by_id(results.ids(0, results.count))]
