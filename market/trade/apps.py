from django.apps import AppConfig


class TradeConfig(AppConfig):
    name = "market.trade"
    verbose_name = "Trade"

    def ready(self) -> None:
        from market.listings.services import left_sale
        from market.trade.services.offers import end_offers

        left_sale.connect(end_offers)
