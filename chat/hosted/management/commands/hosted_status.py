from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from chat.hosted import parking
from chat.hosted.service import configured_service


class Command(BaseCommand):
    help = "Say whether the hosted model is parked, and why."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--resume", action="store_true", help="Un-park it for all workers.")

    def handle(self, *, resume: bool, **options: Any) -> str:
        service = configured_service()
        if service is None:
            return "The hosted model is off, because PARLEY_HOSTED_KEY is not set."
        if resume:
            parking.resume(service=service)
        state = parking.state_of(service)
        if until := parking.parked_until(state):
            moment = until.isoformat(timespec="seconds")
            return f"{service.model} is parked until {moment}: {state.reason}"
        return f"{service.model} is ready."
