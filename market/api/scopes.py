"""What a token may do. No scope lets it place an order."""

from django.db import models


class Scope(models.TextChoices):
    READ = "read", "Read"
    MESSAGE = "message", "Write messages"
    OFFER = "offer", "Bargain as a buyer"
    DRAFT = "draft", "Write drafts"
    SELL = "sell", "Sell"
    ORDERS = "orders", "Handle orders"


DESCRIPTIONS = {
    Scope.READ: "See your listings, offers, messages and orders, with their addresses.",
    Scope.MESSAGE: "Send messages and order notes in your name.",
    Scope.OFFER: "Make and answer offers on others’ listings. Nothing is bought until you confirm.",
    Scope.DRAFT: "Write and delete drafts, which only you can see.",
    Scope.SELL: "Publish, change and withdraw your listings, set prices, and answer offers.",
    Scope.ORDERS: "Accept, hand over, complete, cancel and dispute orders.",
}
COMMIT_MONEY = (Scope.SELL, Scope.ORDERS)
