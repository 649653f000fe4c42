from chat.monitor.models import UnclearMessage
from market.privacy.holdings import Holding, declare, delete

declare(
    Holding(UnclearMessage, "visitor__user", delete, "chat_not_understood", ("created_at", "text"))
)
