from chat.pile.models import Item, Pile
from market.privacy.holdings import Holding, declare, delete

declare(
    Holding(Item, "pile__seller", delete, "pasted_items", ("pile", "text", "state", "listing")),
    Holding(Pile, "seller", delete, "piles", ("id", "pickup_place", "created_at")),
)
