"""Stores this release for the later ones to open, on SQLite and on PostgreSQL:

.ci/postgresql .venv/bin/python -m tests.releases.freeze
"""

import json
import shutil
import sys
import tarfile
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from chat.hosted.mock import MockHosted
from e2e.site import Site
from parley import __version__, data_dir
from tests.parley.sites import LIGHT, SHARING_THE_CORES, postgresql_database
from tests.releases import stores
from tests.releases.filling import Filling

SECRET_KEY = "This key is public: it signs only the sessions of a store for the tests."
SETTINGS = LIGHT | {"PARLEY_HOSTED_KEY": "mock", "PARLEY_HOSTED_TIMEOUT": "15"}


def freeze(target, vendor, settings):
    with MockHosted(quota=50) as mock:
        site = Site(SETTINGS | settings | {"PARLEY_HOSTED_URL": mock.url}, demo=False)
        try:
            facts = _fill(site, mock)
            if empty := stores.empty_tables(site):
                sys.exit(f"Have tests/releases/filling.py put rows in: {', '.join(sorted(empty))}.")
            site.manage("backup", target / stores.BACKUP.format(vendor))
            if vendor == "sqlite":
                with tarfile.open(target / stores.FOLDER, "w:gz") as archive:
                    archive.add(site.data_dir, ".", filter=_worth_keeping)
        finally:
            site.close()
    _write_json(target / stores.FACTS.format(vendor), facts)


def _fill(site, mock):
    data_dir.create(site.data_dir)
    (site.data_dir / data_dir.SECRET_KEY).write_text(SECRET_KEY)
    site.start()
    filling = Filling(site, mock)
    filling.without_the_model()
    site.restart(SHARING_THE_CORES)
    filling.with_the_model()
    site.stop()
    return filling.facts | {"stopped_at": datetime.now(UTC).isoformat(timespec="seconds")}


def _worth_keeping(member):
    """The model's cached prompt takes many megabytes, and any release can make it again."""
    return None if member.name.startswith("./prefix-") else member


def _write_json(path, value):
    path.write_text(json.dumps(value, indent=2) + "\n")


def main():
    target = stores.HERE / __version__
    if target.exists():
        sys.exit(f"{target} exists. Raise the version, or delete it if it was never released.")
    with tempfile.TemporaryDirectory() as name, postgresql_database() as settings:
        draft = Path(name)
        freeze(draft, "sqlite", {})
        freeze(draft, "postgresql", settings)
        _write_json(draft / stores.DIGESTS, stores.migration_digests())
        target.mkdir()
        for path in draft.iterdir():
            shutil.copyfile(path, target / path.name)
    print(f"Wrote {target}.")


if __name__ == "__main__":
    main()
