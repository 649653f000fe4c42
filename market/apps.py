from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core.signals import setting_changed
from django.db.models.signals import post_delete, post_migrate, pre_migrate

from market.core.money import adopt_currency


class MarketConfig(AppConfig):
    name = "market"
    verbose_name = "Marketplace"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from market.accounts.visitors import keep_visitor, visitors_merging
        from market.listings.photos import delete_files
        from market.look import merge_looks
        from market.search import changes  # Also registers the search's own model.

        adopt_currency()
        setting_changed.connect(adopt_currency)
        user_logged_in.connect(keep_visitor, dispatch_uid="market.keep_visitor")
        visitors_merging.connect(merge_looks)
        post_delete.connect(delete_files, self.get_model("Photo"))
        pre_migrate.connect(changes.lift_triggers, self)
        post_migrate.connect(changes.install, self)
