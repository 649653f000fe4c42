from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "market.api"
    verbose_name = "API"

    def ready(self) -> None:
        from allauth.account.signals import password_changed, password_reset

        from market.api.tokens import revoke_all_tokens
        from market.moderation.services import person_banned

        person_banned.connect(revoke_all_tokens)
        # Whoever knew the old password may have made a token with it.
        password_changed.connect(revoke_all_tokens)
        password_reset.connect(revoke_all_tokens)
