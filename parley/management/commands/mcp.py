from typing import Any

from django.core.management.base import BaseCommand

from parley.mcp.main import DESCRIPTION, main


class Command(BaseCommand):
    """For `help` to list. The `parley` command calls `main` itself, without a store."""

    help = DESCRIPTION
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        main([])
