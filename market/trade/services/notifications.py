"""News of orders and offers. Notes, addresses and payment details are never mailed."""

from datetime import datetime

from django.contrib.auth.models import User
from django.utils import dateformat, timezone

from market.accounts.queries import blocked_between
from market.core.money import format_price
from market.notices.models import Kind
from market.notices.outbox import notify
from market.trade.models import Offer, Order, Review, Role

_ORDERS: dict[str, tuple[str, str]] = {
    Order.Status.RESERVED: (
        "New order",
        "{who} ordered “{title}” for {total}. Accept the order by {due}, or it expires.",
    ),
    Order.Status.ACCEPTED: (
        "Order accepted",
        "{who} accepted your order of “{title}” for {total}. Its page says how to pay. "
        "It expires unless it is handed over by {due}.",
    ),
    Order.Status.HANDED_OVER: (
        "Order handed over",
        "{who} has handed over or shipped “{title}”. Confirm that you have it, or report a "
        "problem. Otherwise the order completes on {due}.",
    ),
    Order.Status.COMPLETED: (
        "Order completed",
        "The order of “{title}” is completed. You can now review each other.",
    ),
    Order.Status.CANCELLED: ("Order cancelled", "{who} cancelled the order of “{title}”."),
    Order.Status.EXPIRED: ("Order expired", "The order of “{title}” waited too long and expired."),
    Order.Status.DISPUTED: (
        "Order disputed",
        "{who} reported a problem with the order of “{title}”. Add your side on its page, and "
        "the operator will decide.",
    ),
}
_OFFERS: dict[str, tuple[str, str]] = {
    Offer.Status.PENDING: ("Offer of {amount}", "{who} offers {amount}. Answer by {due}."),
    Offer.Status.ACCEPTED: (
        "Offer accepted",
        "{who} accepted {amount}. The price holds until {due}, but the item stays on sale until "
        "it is ordered.",
    ),
    Offer.Status.DECLINED: ("Offer declined", "{who} declined your offer of {amount}."),
    Offer.Status.WITHDRAWN: ("Offer withdrawn", "{who} withdrew from the offer of {amount}."),
    Offer.Status.EXPIRED: ("Offer expired", "The offer of {amount} has expired."),
    Offer.Status.ENDED: ("Offer ended", "The offer of {amount} has ended without a sale to you."),
}


def order_changed(order: Order, *, by: Role) -> None:
    subject, body = _ORDERS[order.status]
    who = _name(by, order.buyer, order.seller)
    body = body.format(
        who=who, title=order.title, total=format_price(order.total), due=_time(order.due_at)
    )
    _tell_others(order, by, subject, body)


def note_added(order: Order, *, by: Role) -> None:
    if not blocked_between(order.buyer, order.seller):
        who = _name(by, order.buyer, order.seller)
        _tell_others(order, by, "New note", f"{who} added a note to the order of “{order.title}”.")


def reviewed(review: Review, *, both: bool) -> None:
    ending = "Both reviews are now public." if both else "Write yours to see it."
    order = review.order
    _mark_news(order, Role.BUYER if review.subject_id == order.buyer_id else Role.SELLER)
    notify(
        user=review.subject,
        kind=Kind.ORDERS,
        subject=f"New review: {order.title}",
        body=f"{review.author.username} has reviewed you. {ending}",
        path=order.get_absolute_url(),
    )


def offer_changed(offer: Offer, *, by: Role) -> None:
    buyer, seller = offer.buyer, offer.listing.seller
    if blocked_between(buyer, seller):
        return
    told = Role.SELLER if by == Role.BUYER else Role.BUYER
    if offer.status not in Offer.LIVE:
        Offer.objects.filter(pk=offer.pk).update(news_for=told)
    facts = {
        "who": _name(by, buyer, seller),
        "amount": format_price(offer.amount),
        "due": _time(offer.expires_at),
    }
    subject, body = (text.format(**facts) for text in _OFFERS[offer.status])
    notify(
        user=seller if told == Role.SELLER else buyer,
        kind=Kind.OFFERS,
        subject=f"{subject}: {offer.listing.title}",
        body=body,
        path=offer.get_absolute_url(),
    )


def _tell_others(order: Order, by: Role, subject: str, body: str) -> None:
    for role, user in ((Role.BUYER, order.buyer), (Role.SELLER, order.seller)):
        if role != by:
            _mark_news(order, role)
            notify(
                user=user,
                kind=Kind.ORDERS,
                subject=f"{subject}: {order.title}",
                body=body,
                path=order.get_absolute_url(),
            )


def _mark_news(order: Order, role: Role) -> None:
    """The badge reaches those whom mail does not."""
    Order.objects.filter(pk=order.pk).update(**{f"{role}_has_news": True})


def _name(role: Role, buyer: User, seller: User) -> str:
    return {Role.BUYER: buyer.username, Role.SELLER: seller.username}.get(role, f"The {role}")


def _time(moment: datetime | None) -> str:
    return dateformat.format(timezone.localtime(moment), "j M Y, H:i T") if moment else ""
