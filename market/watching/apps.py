from django.apps import AppConfig


class WatchingConfig(AppConfig):
    name = "market.watching"
    verbose_name = "Watching"
