from typing import Any

from django.core.management.base import BaseCommand

from parley.serve.options import DESCRIPTION
from parley.serve.site import main


class Command(BaseCommand):
    """For `help` to list. The `parley` command calls `main` itself, without loading Django."""

    help = DESCRIPTION
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        main([])
