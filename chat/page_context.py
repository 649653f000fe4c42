"""What the page that a visitor has opened puts in front of them."""

from dataclasses import replace
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.core.exceptions import TooManyFieldsSent
from django.http import QueryDict
from django.urls import Resolver404, resolve

from chat.acting.criteria import as_action, as_criteria
from chat.acting.reply import SaleForm
from chat.acting.selling import own_listings, sale_of
from chat.actions import Sell
from chat.actions.buying import MAX_COMPARED
from chat.actions.state import Screen
from market.browsing import search_from
from market.browsing.views.browse import PAGE_SIZE
from market.core.database import MAX_ID
from market.core.errors import Refused
from market.core.forms import ids_in
from market.listings.forms import readable_fields
from market.search import search_listings

MAX_ADDRESS = 4000
FORM_PAGES = ("market:sell", "market:edit")


def with_listing(screen: Screen, listing: int) -> Screen:
    if screen.focus != (listing,):
        screen = replace(screen, waiting=(), asked=None)
    if screen.search and listing not in screen.shown:
        # "Anything like this?" is not about what they searched for before.
        is_a_result = listing in search_listings(as_criteria(screen.search))
        screen = screen if is_a_result else replace(screen, search=None)
    return replace(screen, focus=(listing,), sale=None, subject="listing")


def with_form(screen: Screen, form: SaleForm) -> Screen:
    return replace(screen, focus=(), sale=form.sale, subject="sale")


def open_form(address: str, user: User | None) -> SaleForm | None:
    """The listing form at that address. A browser puts what has been typed in the query."""
    try:
        url = urlsplit(address)
        match, query = resolve(url.path), QueryDict(url.query)
    except (ValueError, Resolver404, TooManyFieldsSent):
        return None
    listing = None
    if match.view_name == "market:edit":
        listing = next(iter(own_listings(user, [min(match.kwargs["pk"], MAX_ID)])), None)
    if not (listing or match.view_name == "market:sell"):
        return None
    typed = {name: None if value == "" else value for name, value in readable_fields(query).items()}
    if "pickup_place" in typed:
        typed["place"] = typed.pop("pickup_place")
    if "shipping_price" in typed:
        typed["ships"] = typed["shipping_price"] is not None
    if description := typed.pop("description", None):
        typed["notes"] = (description,)
    sale = sale_of(listing) if listing else Sell()
    return SaleForm(sale.model_copy(update=typed), listing, is_open=True)


def with_page(screen: Screen, address: str) -> Screen:
    """Another page has no listing form. If it shows no listings, the rest stays as it is."""
    if address and screen.sale:
        subject = "" if screen.subject == "sale" else screen.subject
        screen = replace(screen, sale=None, edited=None, subject=subject)
    try:
        url = urlsplit(address[:MAX_ADDRESS])
        match, query = resolve(url.path), QueryDict(url.query)
        if match.view_name == "market:browse":
            return _browsing(query)
    except (ValueError, Resolver404, Refused, TooManyFieldsSent):
        return screen
    if match.view_name == "market:compare" and (ids := ids_in(query, "listing")[:MAX_COMPARED]):
        is_same = set(ids) == set(screen.focus)
        shown = screen.shown if is_same else tuple(ids)
        return replace(screen, shown=shown, focus=tuple(ids), subject="comparison")
    return screen


def _browsing(query: QueryDict) -> Screen:
    criteria = search_from(query)
    start = (next(iter(ids_in(query, "page")), 1) - 1) * PAGE_SIZE
    shown = tuple(search_listings(criteria).ids(start, PAGE_SIZE))
    return Screen(shown, search=as_action(criteria), reached=start + len(shown), subject="search")
