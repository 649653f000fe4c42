from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "market.notices"
    verbose_name = "Notices"
