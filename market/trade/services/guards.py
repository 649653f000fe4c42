"""What every write in this app checks first."""

from django.contrib.auth.models import User

from market.accounts.queries import blocked_between
from market.core.errors import Refused
from market.core.text import paragraphs
from market.listings.models import Listing
from market.trade.models import MAX_NOTE, Order, Role


def obstacle(listing: Listing, buyer: User | None) -> str:
    """Why this visitor cannot buy or bargain for the listing. Empty when they can."""
    if buyer and listing.seller_id == buyer.pk:
        return "This is your own listing, so you cannot buy it."
    if not listing.is_for_sale or not listing.seller.is_active:
        return "Sorry, this is no longer for sale."
    if buyer and (not buyer.is_active or blocked_between(buyer, listing.seller)):
        return "The two of you cannot trade with each other."
    return ""


def check_can_trade(listing: Listing, buyer: User) -> None:
    if reason := obstacle(listing, User.objects.get(pk=buyer.pk)):
        raise Refused(reason)


def party(user: User, *, buyer: User, seller: User) -> Role:
    for role, person in ((Role.BUYER, buyer), (Role.SELLER, seller)):
        if person == user and person.is_active:
            return role
    raise Refused("Only the buyer and the seller can do that.")


def is_party(order: Order, user: User) -> bool:
    return user.pk in (order.buyer_id, order.seller_id)


def check_impartial(order: Order, operator: User) -> None:
    if is_party(order, operator):
        raise Refused(f"You are a party to order {order.pk}, so other staff must decide.")


def checked_text(text: str, what: str = "A note", limit: int = MAX_NOTE) -> str:
    if len(text := paragraphs(text)) > limit:
        raise Refused(f"{what} can have at most {limit:,} characters.")
    return text
