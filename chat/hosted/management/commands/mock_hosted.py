from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from chat.hosted.mock import MockHosted
from chat.hosted.mock.control import DAY, check_fault


class Command(BaseCommand):
    help = "Serve a mock of the hosted service, which treats every message as a search."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8001, help="0 picks a free one.")
        parser.add_argument("--quota", type=int, default=50, help="Calls a day.")
        parser.add_argument(
            "--reset-in", type=int, metavar="SECONDS", help="First reset; by default 00:00 UTC."
        )
        parser.add_argument("--fault", metavar="NAME", help="Answer every call with this fault.")

    def handle(
        self, *, port: int, quota: int, reset_in: int | None, fault: str | None, **options: Any
    ) -> None:
        try:
            if fault is not None:
                check_fault(fault)
        except ValueError as error:
            raise CommandError(error) from error
        if quota < 0:
            raise CommandError("--quota cannot be negative.")
        if reset_in is not None and not 1 <= reset_in <= DAY:
            raise CommandError(f"--reset-in must be from 1 to {DAY} seconds.")
        reset_at = datetime.now(UTC) + timedelta(seconds=reset_in) if reset_in else None
        try:
            mock = MockHosted(quota, reset_at=reset_at, port=port)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on port {port}: {error}") from error
        mock.play(fault)
        with mock, suppress(KeyboardInterrupt):
            self.stdout.write(f"PARLEY_HOSTED_URL={mock.url} PARLEY_HOSTED_KEY=mock")
            self.stdout.write(f"Serving {quota} calls a day. Stop it with Ctrl-C.")
            self.stdout.write(f"Play faults and change the quota at {mock.control_url}")
            self.stdout.flush()
            mock.stopped.wait()
