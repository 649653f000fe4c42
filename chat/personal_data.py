from chat.models import Turn
from market.accounts.holdings import Holding, declare, delete

declare(
    Holding(Turn, "visitor__user", delete, "chat", ("created_at", "message", "reply", "actions"))
)
