from django.apps import AppConfig


class InboxConfig(AppConfig):
    name = "market.inbox"
    verbose_name = "Inbox"
