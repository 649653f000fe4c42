from typing import Any

from django.core.management.base import BaseCommand

from parley.staging.main import main
from parley.staging.options import build_parser


class Command(BaseCommand):
    """For `help` to list. The `parley` command calls `main` itself, before any setting is read."""

    help = build_parser().description or ""
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        main([])
