from django.apps import AppConfig


class TradeConfig(AppConfig):
    name = "market.trade"
    verbose_name = "Trade"
