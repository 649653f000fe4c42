from django.apps import AppConfig

from market.core.money import adopt_currency


class MarketConfig(AppConfig):
    name = "market"
    verbose_name = "Marketplace"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from market.receivers import connect_receivers

        adopt_currency()
        connect_receivers(self)
