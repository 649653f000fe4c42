import json
from argparse import ArgumentTypeError
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from market.core.errors import Refused
from market.importing.limits import OPERATOR
from market.importing.parsing.attributes import PREFIX, importable_schema
from market.importing.parsing.columns import FIELDS, Choices
from market.importing.parsing.items import UnknownColumns
from market.importing.parsing.table import Table, read_table
from market.importing.report import Report
from market.importing.services.albums import open_album
from market.importing.services.importer import import_listings


def column(option: str) -> tuple[str, str | None]:
    field, equals, heading = option.partition("=")
    if not equals or not (field in FIELDS or field.startswith(PREFIX)):
        names = ", ".join([*FIELDS, f"{PREFIX}KEY"])
        raise ArgumentTypeError(f"Write FIELD=HEADING, where FIELD is one of {names}.")
    return field, heading or None


class Command(BaseCommand):
    help = "Creates or updates a seller's listings from a CSV, TSV or xlsx file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--seller", required=True, metavar="NAME", help="created if need be")
        parser.add_argument("--photos", type=Path, metavar="PATH", help="a folder or a zip file")
        parser.add_argument(
            "--column",
            type=column,
            action="append",
            default=[],
            metavar="FIELD=HEADING",
            help="take a field from this column, or from none if the heading is left out",
        )
        parser.add_argument("--header-row", type=int, metavar="N", help="0 if there is no header")
        parser.add_argument(
            "--screen",
            action="store_true",
            help="hold rows for review, as for a seller’s own upload",
        )
        parser.add_argument("--dry-run", action="store_true", help="report, but save nothing")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with open_album(options["photos"]) as album:
                table = read_table(
                    options["file"],
                    _choices(options["column"]),
                    options["header_row"],
                    importable_schema(OPERATOR),
                )
                report = import_listings(
                    table=table,
                    seller_name=options["seller"],
                    album=album,
                    dry_run=options["dry_run"],
                    screen=options["screen"],
                )
        except UnknownColumns as error:
            raise CommandError(f"{error} Name one with --column, as in price=HEADING.") from None
        except Refused as error:
            raise CommandError(error) from None
        for line in (_reading(table), *report.sentences()):
            self.stderr.write(line, style_func=str)
        self.stdout.write(_json(report) if options["json"] else _text(report, options["dry_run"]))


def _choices(columns: list[tuple[str, str | None]]) -> Choices:
    photos = [heading for field, heading in columns if field == "photos" and heading]
    return {**dict(columns), "photos": photos} if len(photos) > 1 else dict(columns)


def _reading(table: Table) -> str:
    columns = table.layout.columns
    names = (*FIELDS, *(PREFIX + key for key in table.schema.attributes))
    used = [f"{name} from “{table.header[columns[name][0]]}”" for name in names if name in columns]
    return f"{table.layout.shop.label}: {', '.join(used)}."


def _json(report: Report) -> str:
    skipped = [asdict(each) for each in report.skipped]
    return json.dumps({"created": report.created, "updated": report.updated, "skipped": skipped})


def _text(report: Report, dry_run: bool) -> str:
    lines = [f"Skipped row {each.row}. {each.reason}" for each in report.skipped]
    summary = f"{report.created} created, {report.updated} updated, {len(report.skipped)} skipped."
    return "\n".join([*lines, f"Dry run, nothing saved: {summary}" if dry_run else summary])
