from typing import Any

from django.core.management.base import BaseCommand

from parley.serve.options import build_parser
from parley.serve.site import serve


class Command(BaseCommand):
    """Lists `serve` in `parley help`. parley.cli runs it directly, without loading Django."""

    help = build_parser().description or ""

    def print_help(self, prog_name: str, subcommand: str) -> None:
        build_parser().print_help()

    def run_from_argv(self, argv: list[str]) -> None:
        serve(argv[2:])

    def handle(self, *args: Any, **options: Any) -> None:
        serve([])
