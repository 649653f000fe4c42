from django.apps import AppConfig


class MonitorConfig(AppConfig):
    name = "chat.monitor"
    verbose_name = "Chat monitor"
