import json
import sys
from argparse import SUPPRESS
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from chat.evaluation import sandbox
from chat.evaluation.cases import CONVERSATIONS, OWN_CASES, TOWN_CATALOG, evenly_spread, read_cases
from chat.evaluation.playing import Result, play, summary
from chat.evaluation.scoring import Json
from chat.router import TIERS
from chat.tiers import TierUnavailable
from market.core.errors import Refused
from market.listings.models import Listing

_SETTINGS = {"local": "PARLEY_LOCAL_MODEL", "hosted": "PARLEY_HOSTED_MODEL"}


class Command(BaseCommand):
    help = "Score a tier or model on labelled chat cases, in a throw-away store."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--tier", choices=list(TIERS), default="local")
        parser.add_argument("--model", help="Try this model in place of the tier's configured one.")
        parser.add_argument(
            "--conversations", action="store_true", help="Play the conversations, on their store."
        )
        parser.add_argument("--cases", type=Path, help="A file of JSON lines.")
        parser.add_argument("--catalog", type=Path, help="A CSV file.")
        parser.add_argument("--group", help="Only the cases of this group.")
        parser.add_argument("--limit", type=int, help="Only this many, spread over the file.")
        parser.add_argument("--json", action="store_true", help="Print the summary alone, as JSON.")
        parser.add_argument("--in-sandbox", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        town = options["conversations"]
        options["cases"] = options["cases"] or (CONVERSATIONS if town else OWN_CASES)
        options["catalog"] = options["catalog"] or (TOWN_CATALOG if town else sandbox.DEMO_CATALOG)
        tier, cases = options["tier"], _chosen_cases(options)
        if not options["in_sandbox"]:
            sys.exit(_rerun_in_sandbox(options))
        sandbox.stock(options["catalog"])
        stocked = Listing.objects.values_list("sku", flat=True)
        if lacking := {case.get("viewing") for case in cases} - {None, *stocked}:
            raise CommandError(f"`viewing` names SKUs that the catalog lacks: {lacking}.")
        if tier == "local" and not sandbox.start_local_model():
            raise CommandError("The local model is off or could not be loaded.")
        results: list[Result] = []
        try:
            for case in cases:
                results.append(play(case, sandbox.talking_to(tier, case.get("viewing"))))
                if results[-1].mistake and not options["json"]:
                    self.stdout.write(_described(results[-1]))
        except (TierUnavailable, Refused) as error:
            raise CommandError(f"Stopped after {len(results)} cases: {error}") from error
        finally:
            if results:
                self._sum_up(results, as_json=options["json"])

    def _sum_up(self, results: list[Result], *, as_json: bool) -> None:
        total = summary(results)
        if as_json:
            self.stdout.write(json.dumps(total))
            return
        groups = Counter(result.case.get("group", "") for result in results)
        right = Counter(result.case.get("group", "") for result in results if not result.mistake)
        for group, count in groups.items():
            self.stdout.write(f"{group:<14}{right[group]:>4} of {count}")
        times = f"median {total['median_s']} s, 95th percentile {total['p95_s']} s"
        self.stdout.write(f"{total['right']} of {total['cases']} right; {times}.")


def _rerun_in_sandbox(options: dict[str, Any]) -> int:
    tier, model = options["tier"], options["model"]
    if model and tier not in _SETTINGS:
        raise CommandError(f"The {tier} tier has no model.")
    names = ("tier", "cases", "catalog", "group", "limit")
    flags = [f"--{name}={options[name]}" for name in names if options[name]]
    if options["json"]:
        flags.append("--json")
    settings = {_SETTINGS[tier]: model} if model else {}
    return sandbox.rerun_in_sandbox(["chat_eval", "--in-sandbox", *flags], settings)


def _chosen_cases(options: dict[str, Any]) -> list[Json]:
    try:
        cases = read_cases(options["cases"])
    except (OSError, ValueError) as error:
        raise CommandError(f"{options['cases']} cannot be read: {error}.") from error
    cases = [case for case in cases if options["group"] in (None, case.get("group"))]
    if options["limit"] is not None:
        cases = evenly_spread(cases, options["limit"])
    if not cases:
        raise CommandError("No case is left to play; check --cases, --group and --limit.")
    return cases


def _described(result: Result) -> str:
    actions = [{k: v for k, v in a.items() if v and k != "url"} for a in result.reply["actions"]]
    said = " > ".join(map(repr, [*result.case.get("before", ()), result.case["say"]]))
    page = f"On {result.case['viewing']}, " if result.case.get("viewing") else ""
    return f"{page}{said}: {result.mistake}; got {json.dumps(actions, ensure_ascii=False)}"
