from market.accounts.holdings import Holding, declare, delete, keep
from market.inbox.models import Block, Message, Thread

THREAD = ("id", "listing", "listing__title", "buyer__username", "seller__username")
MESSAGE = ("thread", "sender__username", "body", "created_at")

declare(
    Holding(Thread, "buyer", keep, "threads", THREAD),
    Holding(Thread, "seller", keep, "threads", THREAD),
    Holding(Message, "sender", keep, "messages_sent", MESSAGE),
    Holding(Message, "recipient", keep, "messages_received", MESSAGE),
    Holding(Block, "blocker", delete, "blocks", ("blocked__username", "created_at")),
    # Who has blocked them is the blocker's secret.
    Holding(Block, "blocked", delete),
)
