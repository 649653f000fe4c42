from django.apps import AppConfig


class PileConfig(AppConfig):
    name = "chat.pile"
    verbose_name = "Pasted piles"
