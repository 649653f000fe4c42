from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from filelock import FileLock, Timeout

from chat.local.process import ModelProcess


class Command(BaseCommand):
    help = "Run the local model for this store's web workers. `serve` starts it by itself."
    # The checks would import every view, which this process has no use for.
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.PARLEY_LOCAL_MODEL == "off":
            raise CommandError("PARLEY_LOCAL_MODEL is off, so there is no model to run.")
        try:
            with FileLock(settings.PARLEY_DATA_DIR / "model.lock", timeout=5):
                ModelProcess().run()
        except Timeout:
            raise CommandError("This store already has a model process.") from None
