from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "market.accounts"
    verbose_name = "Accounts"
