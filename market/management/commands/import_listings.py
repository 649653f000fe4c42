import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from market.errors import Refused
from market.importing.store import import_listings
from market.importing.table import COLUMNS, GUESSED_ENCODING, UnreadableFile, read_table


class Command(BaseCommand):
    help = f"Creates or updates a seller's listings from a CSV file of {', '.join(COLUMNS)}."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--seller", required=True, metavar="NAME", help="created if need be")
        parser.add_argument("--dry-run", action="store_true", help="report, but save nothing")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            table = read_table(options["file"])
            report = import_listings(
                table=table, seller_name=options["seller"], dry_run=options["dry_run"]
            )
        except (UnreadableFile, Refused) as error:
            raise CommandError(error) from None
        if table.encoding == GUESSED_ENCODING:
            self.stderr.write("Read as Windows-1252. If accents look wrong, save it as CSV UTF-8.")
        if ignored := [name for name in table.header if name and name not in COLUMNS]:
            self.stderr.write(f"Ignored columns: {', '.join(ignored)}.")
        if options["json"]:
            self.stdout.write(json.dumps(asdict(report)))
            return
        for skipped in report.skipped:
            self.stdout.write(f"Skipped row {skipped.row}. {skipped.reason}")
        summary = (
            f"{report.created} created, {report.updated} updated, {len(report.skipped)} skipped."
        )
        self.stdout.write(f"Dry run, nothing saved: {summary}" if options["dry_run"] else summary)
