from chat.models import Turn
from market.privacy.holdings import Holding, declare, delete

declare(
    Holding(Turn, "visitor__user", delete, "chat", ("created_at", "message", "reply", "actions"))
)
