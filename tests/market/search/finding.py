from market.listings.queries import listings_by_id
from market.search import Search, search_listings


def titles(ids):
    return [listing.title for listing in listings_by_id(ids)]


def found(query="", **fields):
    results = search_listings(Search(query=query, **fields))
    return titles(results.ids(0, results.count))


def near_misses(query="", **fields):
    results = search_listings(Search(query=query, **fields))
    return titles(results.near_ids(0, results.near_count))
