import threading
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from market.core.schedule import all_jobs, keep_running


class Command(BaseCommand):
    help = "Run the background jobs until stopped: search, deadlines, alerts, mail and clean-up."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--once", action="store_true", help="Run each job once, then stop.")

    def handle(self, *args: Any, once: bool, **options: Any) -> None:
        if not once:
            keep_running(all_jobs(), threading.Event())
        elif failed := [job.name for job in all_jobs() if not job.attempt()]:
            raise CommandError(f"These jobs failed: {', '.join(failed)}.")
