"""A throw-away store, so that an evaluation leaves the real one alone."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.core.management import call_command

from chat.api import outcome_json
from chat.evaluation.playing import Say
from chat.evaluation.scoring import Json
from chat.local import tier as local
from chat.local.process import ModelProcess
from chat.service import handle_chat
from market.accounts.models import Visitor
from market.accounts.visitors import new_visitor
from market.demo import FOLDER
from market.listings.models import Listing

DEMO_CATALOG = FOLDER / "catalog.csv"


def rerun_in_sandbox(arguments: Sequence[str], settings: Mapping[str, str]) -> int:
    """Run a command with the operator's settings and these, but on an empty SQLite store."""
    with tempfile.TemporaryDirectory(prefix="parley-eval-") as folder:
        own = {"PARLEY_DATA_DIR": folder, "DATABASE_URL": "", "PARLEY_CHAT_RATE": "0"}
        env = {**os.environ, **settings, **own, "PYTHONPATH": os.pathsep.join(sys.path)}
        return subprocess.run([sys.executable, "-m", "parley", *arguments], env=env).returncode


def stock(catalog: Path) -> None:
    call_command("import_listings", catalog, seller="seller", stdout=sys.stderr)
    call_command("run_jobs", once=True)


def start_local_model() -> bool:
    """Serve the local model from a thread of this process. False when it cannot be had."""
    if local.status()["state"] == "off":
        return False
    thread = threading.Thread(target=ModelProcess().run, daemon=True)
    thread.start()
    while (state := local.status()["state"]) in ("loading", "priming") and thread.is_alive():
        time.sleep(0.2)
    return bool(state == "warm")


def talking_to(tier: str, viewing: str | None = None) -> Say:
    """The chat with one tier and no fallback. Conversations start on the page of that SKU."""
    page = Listing.objects.get(sku=viewing).pk if viewing else None

    def say(message: str, conversation: str | None) -> Json:
        visitor = Visitor.objects.get(token=conversation) if conversation else new_visitor()
        opened = None if conversation else page
        outcome = handle_chat(visitor=visitor, message=message, viewing=opened, tiers=(tier,))
        return outcome_json(outcome)

    return say
