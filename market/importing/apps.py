from django.apps import AppConfig
from django.db.models.signals import post_delete


class ImportingConfig(AppConfig):
    name = "market.importing"
    verbose_name = "Importing"

    def ready(self) -> None:
        from market.importing.uploads import delete_files

        post_delete.connect(delete_files, self.get_model("Import"))
