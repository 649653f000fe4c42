from django.apps import AppConfig


class HostedConfig(AppConfig):
    name = "chat.hosted"
    label = "hosted"
    verbose_name = "Hosted model"
