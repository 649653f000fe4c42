from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from parley import store


class Command(BaseCommand):
    help = "Creates or migrates the store, and loads the demo catalog if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-demo", action="store_true", help="leave a new store empty")

    def handle(self, *args: Any, no_demo: bool, **options: Any) -> None:
        store.migrate()
        store.open_store(demo=not no_demo)
