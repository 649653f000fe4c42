from typing import Any

from django.core.management.base import BaseCommand

from market.demo import load_demo


class Command(BaseCommand):
    help = "Loads the demo catalog, but only into a new store."

    def handle(self, *args: Any, **options: Any) -> None:
        if count := load_demo():
            self.stdout.write(f"Loaded {count} demo listings.")
        else:
            self.stdout.write("This store is not new, so the demo was not loaded.")
