from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from chat.hosted import parking
from chat.hosted.config import configured_services
from chat.hosted.report import ModelReport, report


class Command(BaseCommand):
    help = "Say which hosted models are parked and why, and how many calls were made today."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--resume", action="store_true", help="End every park now.")

    def handle(self, *, resume: bool, **options: Any) -> str:
        if resume:
            parking.resume(services=configured_services())
        hosted = report()
        if hosted.state == "off":
            return f"The hosted model is off, because {hosted.reason}."
        lines = [_described(model) for model in hosted.models]
        budget = f" of a budget of {hosted.budget}" if hosted.budget else ""
        lines.append(f"Calls since 00:00 UTC: {hosted.calls_today}{budget}.")
        if quota := hosted.quota:
            lines.append(f"Free calls left on the account: {quota.remaining} of {quota.limit}.")
        return "\n".join(lines)


def _described(model: ModelReport) -> str:
    if model.until:
        moment = model.until.isoformat(timespec="seconds")
        return f"{model.name} is parked until {moment}: {model.reason}"
    if model.state == "probing":
        return f"{model.name} will be tried again. It was parked because {model.reason}"
    return f"{model.name} is ready."
