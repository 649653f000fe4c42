from django.apps import AppConfig


class PileConfig(AppConfig):
    name = "chat.pile"
    verbose_name = "Pasted piles"

    def ready(self) -> None:
        from chat.pile.services.reviewing import restate_price
        from market.listings.services import price_changed

        price_changed.connect(restate_price)
