"""Runs the checks in order and prints what they find. Django starts only once it can."""

import argparse
import logging
import os
import shutil
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterable
from functools import partial

from parley import data_dir
from parley.config import Config, load_config
from parley.doctor import configuration
from parley.doctor.findings import MANAGE, Finding, clause, counted, fault
from parley.environment import SettingError

DESCRIPTION = "Check the set-up, and say what to do about each fault. Exits with 1 if there is one."
_MARGIN = 24


class Examination:
    def __init__(self) -> None:
        self.found: list[Finding] = []
        self.skipped: list[str] = []

    def run(self, topic: str, check: Callable[[], Iterable[Finding]]) -> list[str]:
        """The levels found. A check that breaks is a fault, and the others still run."""
        first = len(self.found)
        try:
            for finding in check():
                self._show(topic, finding)
        except SettingError as error:
            self._show(topic, fault(str(error)))
        except Exception as error:
            self._show(
                topic, fault(f"The check stopped at {type(error).__name__}: {clause(error)}.")
            )
        return [finding.level for finding in self.found[first:]]

    def conclude(self) -> int:
        levels = [finding.level for finding in self.found]
        faults, warnings = levels.count("fault"), levels.count("warning")
        print(f"\n{counted(faults, 'fault')}, {counted(warnings, 'warning')}.")
        if self.skipped:
            print(f"Not checked until the above is put right: {', '.join(self.skipped)}.")
        return 1 if faults else 0

    def _show(self, topic: str, finding: Finding) -> None:
        self.found.append(finding)
        level = "FAULT" if finding.level == "fault" else finding.level
        margin = f"{level:<9}{topic}".ljust(_MARGIN)
        # Only a terminal gets wrapped lines: in a log, a sentence should stay whole.
        width = max(shutil.get_terminal_size().columns, 60) if sys.stdout.isatty() else sys.maxsize
        for text in filter(None, (finding.text, finding.advice)):
            # Some of it was written by another server.
            printable = "".join(letter if letter.isprintable() else " " for letter in text)
            for line in textwrap.wrap(
                printable, width - _MARGIN, break_long_words=False, break_on_hyphens=False
            ):
                print(margin + line, flush=True)
                margin = " " * _MARGIN


def main(arguments: list[str]) -> None:
    argparse.ArgumentParser(f"{MANAGE} doctor", description=DESCRIPTION).parse_args(arguments)
    examination = Examination()
    with tempfile.TemporaryDirectory(prefix="parley-doctor-") as scratch:
        config = _start(examination, scratch)
        if config:
            _examine(examination, config)
        else:
            examination.skipped.append("everything else")
    sys.exit(examination.conclude())


def _start(examination: Examination, scratch: str) -> Config | None:
    if "fault" in examination.run("Settings", configuration.check_settings):
        return None
    config = load_config()
    examination.run("Data folder", partial(configuration.check_data_folder, config))
    return None if examination.run("Start-up", partial(_start_django, config, scratch)) else config


def _start_django(config: Config, scratch: str) -> list[Finding]:
    import django

    # Django's settings would create the folder and a key, perhaps as the wrong user.
    if not os.path.isdir(config.data_dir):
        os.environ["PARLEY_DATA_DIR"] = scratch
    os.environ["PARLEY_SECRET_KEY"] = config.secret_key or "The doctor signs nothing. " * 2
    django.setup()
    logging.disable(logging.WARNING)
    return []


def _examine(examination: Examination, config: Config) -> None:
    from parley.doctor import address, background, database, engine, tiers

    has_tables = examination.run("Database", partial(database.check_database, config))[-1] == "ok"
    has_model = config.local_model != "off"
    is_served = data_dir.is_claimed(config.data_dir)
    need_tables = (
        tiers.check_parks,
        background.check_search,
        background.check_jobs,
        background.check_outbox,
    )
    checks = (
        ("Machine", engine.check_machine, True),
        ("Local model", engine.check_engine, config.needs_engine),
        ("Local model", tiers.check_model_server, has_model and config.local_url),
        ("Local model", tiers.check_model_process, has_model and is_served),
        ("Local model", tiers.check_switched_off, not has_model),
        ("Hosted model", tiers.check_hosted_service, True),
        ("Hosted parks", tiers.check_parks, config.hosted_key),
        ("Search", background.check_search, True),
        ("Jobs", background.check_jobs, True),
        ("Mail", background.check_mail_server, True),
        ("Outbox", background.check_outbox, True),
        ("Address", address.check_address, True),
    )
    for topic, check, applies in checks:
        if applies and check in need_tables and not has_tables:
            examination.skipped.append(topic.lower())
        elif applies:
            examination.run(topic, partial(check, config))
