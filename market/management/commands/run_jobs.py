import time
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, close_old_connections

from market.search import embed_pending, embedder

IDLE_SECONDS = 1
LONGEST_RETRY_SECONDS = 600


class Command(BaseCommand):
    help = "Fetch the embedding model, then embed new and edited listings until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--once", action="store_true", help="Stop when nothing is pending.")

    def handle(self, *args: Any, once: bool, **options: Any) -> None:
        retry = 5
        while True:
            if error := self._fetch():
                message = f"Cannot fetch {embedder.REPOSITORY}, so search is by words only: {error}"
                if once:
                    raise CommandError(message)
                self._say(f"{message} Trying again in {retry} s.")
                time.sleep(retry)
                retry = min(retry * 2, LONGEST_RETRY_SECONDS)
            elif once:
                while embed_pending():
                    pass
                return
            elif not self._embed():
                time.sleep(IDLE_SECONDS)

    def _fetch(self) -> str:
        """Why the embedder is missing; empty when it is there, or not wanted."""
        if not embedder.is_enabled() or embedder.get_embedder():
            return ""
        self._say(f"Fetching {embedder.REPOSITORY} (23 MB) for search by meaning.")
        try:
            embedder.fetch()
        except Exception as error:  # The network, the hub, the disk or the file itself.
            return str(error).partition("\n")[0] or type(error).__name__
        if not embedder.get_embedder():
            return "the downloaded files do not load."
        self._say("Search by meaning is ready.")
        return ""

    def _embed(self) -> int:
        try:
            return embed_pending()
        except DatabaseError as error:
            self._say(f"Embedding waits for the database: {error}")
            close_old_connections()
            time.sleep(5)
            return 0

    def _say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
