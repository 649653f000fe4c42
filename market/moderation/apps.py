from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "market.moderation"
    verbose_name = "Moderation"
