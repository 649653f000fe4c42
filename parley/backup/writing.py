import json
import os
import tarfile
import tempfile
from pathlib import Path

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from parley import data_dir
from parley.backup import MANIFEST, BackupError
from parley.backup.databases import DATABASES
from parley.storage import sync


def write_backup(*, folder: Path, target: Path) -> None:
    """Safe while the site runs. The archive appears whole or not at all, for its owner only."""
    if os.path.lexists(target):
        raise BackupError(f"{target} already exists: name a new file.")
    if target.resolve().is_relative_to((folder / data_dir.PHOTOS).resolve()):
        raise BackupError("A backup cannot be kept among the photos: name another folder.")
    applied = MigrationLoader(connection).applied_migrations
    if not applied:
        raise BackupError("There is no store to back up: check PARLEY_DATA_DIR and DATABASE_URL.")
    database = DATABASES[connection.vendor]
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as name:
        draft, manifest, copy = (Path(name, each) for each in ("draft", MANIFEST, database.member))
        draft.touch(mode=0o600)
        manifest.write_text(json.dumps({"migrations": sorted(map(".".join, applied))}))
        with tarfile.open(draft, "w:gz", compresslevel=3, dereference=True) as archive:
            archive.add(manifest, MANIFEST)
            # Before the rows are copied, for the photos that sellers remove just afterwards,
            # and after, for those that they added just before.
            sizes: dict[Path, int] = {}
            _add_files(archive, folder, sizes)
            database.dump(copy)
            _add_files(archive, folder, sizes)
            database.check(copy)
            archive.add(copy, database.member)
        sync(draft)
        draft.replace(target)
    sync(target.parent)


def _add_files(archive: tarfile.TarFile, folder: Path, sizes: dict[Path, int]) -> None:
    """Adds again a photo that was caught half written: the later member wins."""
    for path in [folder / data_dir.SECRET_KEY, *_files(folder / data_dir.PHOTOS)]:
        try:
            if sizes.get(path) == path.stat().st_size:
                continue
            file = path.open("rb")
        except FileNotFoundError:
            continue  # A photo that was just removed, or a key that is in the environment.
        with file:
            member = archive.gettarinfo(arcname=str(path.relative_to(folder)), fileobj=file)
            archive.addfile(member, file)
        sizes[path] = member.size


def _files(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        # A mount has its lost+found, which only root can read.
        if not (isinstance(error, FileNotFoundError) or error.filename.endswith("/lost+found")):
            raise error

    walk = os.walk(folder, onerror=refuse)
    paths = (Path(parent, name) for parent, _, names in walk for name in names)
    return sorted(path for path in paths if path.is_file())
