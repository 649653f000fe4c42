from market.accounts.holdings import Holding, declare, delete
from market.watching.models import Alert, Favourite, SavedSearch

ABOUT_LISTING = ("listing", "listing__title", "created_at")

declare(
    Holding(Favourite, "user", delete, "favourites", ABOUT_LISTING),
    Holding(Alert, "user", delete, "alerts", (*ABOUT_LISTING, "price", "former_price")),
    Holding(SavedSearch, "user", delete, "saved_searches", ("label", "filters", "created_at")),
)
