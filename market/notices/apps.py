from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class NoticesConfig(AppConfig):
    name = "market.notices"
    verbose_name = "Notices"

    def ready(self) -> None:
        from market.notices.links import remember_origin

        user_logged_in.connect(remember_origin)
