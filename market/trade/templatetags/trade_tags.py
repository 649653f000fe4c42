"""What other apps' pages show of trade."""

from typing import Any

from django import template
from django.contrib.auth.models import User
from django.core.paginator import Page
from django.db.models import Count, F, Sum
from django.http import HttpRequest

from market.core.http import page_of, visiting_user
from market.listings.models import Listing
from market.trade import queries
from market.trade.access import own_open_order
from market.trade.models import Order, Review
from market.trade.services.checkout import quote_for
from market.trade.services.guards import obstacle
from market.trade.services.payment import instructions_of

register = template.Library()

ROWS = 10


@register.simple_tag
def waiting_counts(user: User) -> dict[str, int]:
    orders = queries.orders_to_look_at(user).count()
    offers = queries.offers_to_look_at(user).count()
    return {"orders": orders, "offers": offers, "all": orders + offers}


@register.simple_tag
def listing_trade(request: HttpRequest, listing: Listing) -> dict[str, Any]:
    user = visiting_user(request)
    if order := own_open_order(request, listing):
        return {"order": order}
    if user == listing.seller:
        return {"is_own": True, "offers": queries.live_offers().filter(listing=listing).count()}
    return {
        "obstacle": obstacle(listing, user),
        "offer": queries.live_offer(listing, user),
        "quote": quote_for(listing, user),
    }


@register.simple_tag
def own_trade(user: User) -> dict[str, Any]:
    completed = Order.objects.filter(seller=user, status=Order.Status.COMPLETED)
    soonest = F("due_at").asc(nulls_first=True)
    return {
        "orders": queries.orders_to_look_at(user).order_by(soonest, "id")[:ROWS],
        "waiting": set(queries.orders_waiting_for(user).values_list("pk", flat=True)),
        "news": set(queries.orders_with_news_for(user).values_list("pk", flat=True)),
        "offers": queries.offers_to_look_at(user).order_by("id")[:ROWS],
        "sales": completed.aggregate(count=Count("pk"), total=Sum("price")),
        "has_instructions": bool(instructions_of(user)),
    }


@register.simple_tag
def rating_of(person: User) -> queries.Rating:
    return queries.rating_of(person)


@register.simple_tag
def reviews_page(request: HttpRequest, person: User) -> Page[Review]:
    return page_of(request, queries.reviews_of(person), ROWS, parameter="reviews")


@register.filter
def stars(rating: int) -> str:
    return ("★" * rating).ljust(5, "☆")
