"""GET /api/v1/listings."""

import re
from decimal import Decimal

from django.http import HttpRequest, JsonResponse, QueryDict
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from market.cards import card_json
from market.models import Listing
from market.money import parse_amount
from market.queries import listings_by_id
from market.search import MAX_QUERY_LENGTH, SORTS, Results, search_listings

DEFAULT_LIMIT = 20
MAX_LIMIT = 100
CURSOR = re.compile(r"([1-9][0-9]{0,8})-([0-9]{1,19})")


class BadParameter(Exception):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name}: {problem}")
        self.name = name


@csrf_exempt  # It changes nothing, and a POST should hear 405 rather than 403.
def listings(request: HttpRequest) -> JsonResponse:
    if request.method not in ("GET", "HEAD"):
        return JsonResponse({"error": "Use GET."}, status=405, headers={"Allow": "GET, HEAD"})
    try:
        limit = _limit(request.GET)
        cursor = _cursor(request.GET)
        results = _search(request.GET)
    except BadParameter as error:
        return JsonResponse({"error": str(error), "parameter": error.name}, status=400)
    offset = _resume(results, *cursor) if cursor else 0
    ids = results.ids(offset, limit)
    end = offset + len(ids)
    return JsonResponse(
        {
            "count": results.count,
            "results": [card_json(listing) for listing in listings_by_id(ids)],
            "next": f"{end}-{ids[-1]}" if ids and end < results.count else None,
        }
    )


def _search(parameters: QueryDict) -> Results:
    query, sort = parameters.get("q", ""), parameters.get("sort") or None
    low, high = _price(parameters, "min_price"), _price(parameters, "max_price")
    if len(query) > MAX_QUERY_LENGTH:
        raise BadParameter("q", f"It can be at most {MAX_QUERY_LENGTH} characters long.")
    if sort and sort not in SORTS:
        raise BadParameter("sort", f"It must be one of {', '.join(SORTS)}.")
    if low is not None and high is not None and low > high:
        raise BadParameter("min_price", "It cannot be more than max_price.")
    condition, ships = parameters.get("condition", ""), parameters.get("ships", "")
    if condition and condition not in Listing.Condition.values:
        raise BadParameter("condition", f"It must be one of {', '.join(Listing.Condition.values)}.")
    if ships not in ("", "1", "true"):
        raise BadParameter("ships", "It must be 1 or true, or be left out.")
    return search_listings(
        query=query,
        min_price=low,
        max_price=high,
        category=parameters.get("category", ""),
        condition=condition,
        place=parameters.get("place", ""),
        ships=bool(ships),
        sort=sort,
    )


def _price(parameters: QueryDict, name: str) -> Decimal | None:
    if not (text := parameters.get(name, "").strip()):
        return None
    try:
        return parse_amount(text)
    except ValueError as error:
        raise BadParameter(name, str(error)) from None


def _limit(parameters: QueryDict) -> int:
    text = parameters.get("limit") or str(DEFAULT_LIMIT)
    if not re.fullmatch("[0-9]{1,3}", text) or not 1 <= int(text) <= MAX_LIMIT:
        raise BadParameter("limit", f"It must be a whole number from 1 to {MAX_LIMIT}.")
    return int(text)


def _cursor(parameters: QueryDict) -> tuple[int, int] | None:
    if not (text := parameters.get("cursor")):
        return None
    if not (match := CURSOR.fullmatch(text)):
        raise BadParameter("cursor", 'It must be the "next" value of an earlier reply.')
    return int(match[1]), int(match[2])


def _resume(results: Results, offset: int, last_id: int) -> int:
    """Carry on after the last listing sent, even if others were added or sold meanwhile."""
    if results.ids(offset - 1, 1) == [last_id]:
        return offset
    ids = results.ids(0, results.count)
    return ids.index(last_id) + 1 if last_id in ids else offset - 1


urlpatterns = [path("api/v1/listings", listings, name="api_listings")]
