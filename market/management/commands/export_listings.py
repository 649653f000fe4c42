from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from market.importing.services.export import write_listings, write_photos
from market.importing.services.sellers import find_seller


class Command(BaseCommand):
    help = "Writes a seller's listings to a CSV file that import_listings reads back."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--seller", required=True, metavar="NAME")
        parser.add_argument("--photos", type=Path, metavar="ZIP", help="also write their photos")

    def handle(self, *args: Any, **options: Any) -> None:
        if (seller := find_seller(options["seller"])) is None:
            raise CommandError(f"No seller is named {options['seller']}.")
        if options["file"].suffix.lower() in (".xlsx", ".xls", ".ods", ".tsv"):
            raise CommandError("The export is a CSV file, so give it a name that ends in .csv.")
        try:
            with options["file"].open("wb") as file:
                count = write_listings(seller, file)
            if options["photos"]:
                with options["photos"].open("wb") as file:
                    write_photos(seller, file)
        except OSError as error:
            where = error.filename or "the export"
            raise CommandError(f"Cannot write {where}: {error.strerror}.") from None
        self.stdout.write(f"{count} exported.")
