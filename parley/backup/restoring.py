import filecmp
import gzip
import json
import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path

from django.db import connection

from parley import data_dir, store
from parley.backup import MANIFEST, BackupError
from parley.backup.databases import DATABASES, Database
from parley.storage import sync

TOP_FILES = {MANIFEST, data_dir.SECRET_KEY, *(each.member for each in DATABASES.values())}


def restore_backup(*, folder: Path, archive: Path) -> None:
    """Changes nothing until all of the archive is checked. If interrupted, it can be repeated."""
    database = DATABASES[connection.vendor]
    with data_dir.claim(folder), store.lock():
        if connection.introspection.table_names():
            remedy = "PARLEY_DATA_DIR to a new folder"
            if connection.vendor == "postgresql":
                remedy = "DATABASE_URL to a new, empty database"
            raise BackupError(f"A store is never overwritten, and one is here: set {remedy}.")
        for abandoned in folder.glob(".restore-*"):
            shutil.rmtree(abandoned)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".restore-") as name:
            scratch = Path(name)
            _unpack(archive, scratch)
            _check_contents(scratch, database)
            _put_photos(scratch / data_dir.PHOTOS, (folder / data_dir.PHOTOS).resolve())
            if (key := scratch / data_dir.SECRET_KEY).exists():
                key.chmod(0o600)
                sync(key)
                key.replace(folder / data_dir.SECRET_KEY)
            sync(folder)
            # Last, so that no store exists until it has its photos.
            database.load(scratch / database.member)


def _unpack(path: Path, scratch: Path) -> None:
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                if member.isdir():
                    continue
                if not _belongs(member) or not (source := archive.extractfile(member)):
                    raise BackupError(f"This is not a Parley backup: it holds {member.name!r:.80}.")
                if member.size > shutil.disk_usage(scratch).free:
                    raise BackupError(f"The archive does not fit the disk of {scratch.parent}.")
                target = scratch / member.name
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(source, file)
            # The checksum of everything is compared only at the very end.
            while stream.read(2**20):
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise BackupError(f"{path} is damaged, or is not a backup ({error}).") from error


def _belongs(member: tarfile.TarInfo) -> bool:
    top, *rest = member.name.split("/")
    if not member.isreg() or "\0" in member.name or {"", ".", ".."} & set(rest):
        return False
    return top == data_dir.PHOTOS if rest else top in TOP_FILES


def _check_contents(scratch: Path, database: Database) -> None:
    try:
        applied = set(json.loads((scratch / MANIFEST).read_bytes())["migrations"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise BackupError(f"This is not a Parley backup: it has no sound {MANIFEST}.") from None
    if unknown := applied - store.known_migrations():
        example = min(map(str, unknown))
        raise BackupError(f"The backup is from a newer Parley, with {example!r}: upgrade first.")
    held = [each for each in DATABASES.values() if (scratch / each.member).exists()]
    if not held:
        raise BackupError("This is not a Parley backup: it has no database.")
    if database not in held:
        raise BackupError(
            f"The backup is of {held[0].name}, but DATABASE_URL selects {database.name}."
        )
    database.check(scratch / database.member)


def _put_photos(unpacked: Path, photos: Path) -> None:
    """The folder may be a shared mount, and may have outlived the database."""
    sources = (path for path in unpacked.rglob("*") if path.is_file())
    moves = {source: photos / source.relative_to(unpacked) for source in sources}
    for source, target in moves.items():
        if target.resolve() != target:
            raise BackupError(f"{target} is behind a link, which a restore does not follow.")
        if target.exists() and not filecmp.cmp(source, target, shallow=False):
            raise BackupError(f"{target} is not the backup's photo of that name: move it away.")
    for source, target in moves.items():
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f"{target.name}.part")
            draft.unlink(missing_ok=True)
            shutil.move(source, draft)
            sync(draft)
            draft.replace(target)
    for folder in {target.parent for target in moves.values()} | ({photos} if moves else set()):
        sync(folder)
