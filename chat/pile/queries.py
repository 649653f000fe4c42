from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery

from chat.pile.models import Item, Pile
from market.listings.models import Listing

State = Item.State


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    latest: list[Item]


def piles_of(seller: User) -> QuerySet[Pile]:
    things = Item.objects.filter(pile=OuterRef("pk")).exclude(state=State.ASIDE)
    to_review = Q(items__state=State.DRAFTED, items__listing__status=Listing.Status.DRAFT)
    return (
        Pile.objects.filter(seller=seller)
        .annotate(
            first=Subquery(things.values("lead")[:1]),
            size=Count("items", filter=~Q(items__state=State.ASIDE)),
            waiting=Count("items", filter=Q(items__state=State.WAITING)),
            drafts=Count("items", filter=to_review),
        )
        .order_by("-pk")
    )


def items_of(pile: Pile) -> list[Item]:
    return list(pile.items.select_related("listing"))


def progress_of(pile: Pile) -> Progress | None:
    """None once no item is waiting."""
    counts = dict(pile.items.order_by().values_list("state").annotate(Count("pk")))
    if not (waiting := counts.get(State.WAITING)):
        return None
    done = counts.get(State.DRAFTED, 0) + counts.get(State.REFUSED, 0)
    drafted = pile.items.filter(state=State.DRAFTED, listing__isnull=False)
    return Progress(done, done + waiting, list(drafted.select_related("listing").reverse()[:5]))
