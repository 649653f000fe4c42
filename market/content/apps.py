from django.apps import AppConfig


class ContentConfig(AppConfig):
    name = "market.content"
    verbose_name = "About your site"
