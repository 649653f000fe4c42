import io
import json
import stat
import tarfile
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from parley.backup import BackupError
from parley.backup.databases import DATABASES
from parley.backup.restoring import restore_backup
from parley.backup.writing import write_backup
from tests.parley.shopper import Shopper


def refusal(site, *command):
    result = site.manage(*command, check=False)
    assert result.returncode == 1
    (sentence,) = result.stderr.splitlines()
    return sentence


def test_a_backup_of_a_running_site_restores_it(new_database, new_site, tmp_path):
    site, archive = new_site(new_database()), tmp_path / "backup.tar.gz"
    site.start()
    seller, buyer = Shopper(site.url), Shopper(site.url)
    lamp, order = seller.sell("Brass lamp"), buyer.buy(seller.sell("Oak desk"))
    photos = seller.photos(lamp)
    site.manage("backup", archive)
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    assert "already serving" in refusal(site, "restore", archive)
    site.stop()
    assert "never overwritten" in refusal(site, "restore", archive)

    restored = new_site(new_database(), demo=True)
    restored.manage("restore", archive)
    restored.start()
    seller.url = buyer.url = restored.url
    assert seller.photos(lamp) == photos != {}
    assert "Oak desk" in buyer.get(order).text
    seller.sell("Floor lamp")
    assert restored.get("/api/v1/listings?q=lamp")["count"] == 2


def test_photos_that_change_during_a_backup_are_kept(db, tmp_path, monkeypatch):
    photos = tmp_path / "data/photos"
    photos.mkdir(parents=True)
    (photos / "removed").write_text("whole")
    (photos / "growing").write_text("wh")

    def dump(copy):
        (photos / "removed").unlink()
        for path in (photos / "growing", photos / "added", copy):
            path.write_text("whole")

    database = replace(DATABASES[connection.vendor], dump=dump, check=lambda copy: None)
    monkeypatch.setitem(DATABASES, connection.vendor, database)
    write_backup(folder=photos.parent, target=tmp_path / "backup")
    with tarfile.open(tmp_path / "backup") as archive:
        for name in ("removed", "growing", "added"):
            assert archive.extractfile(f"photos/{name}").read() == b"whole"


def test_an_earlier_backup_is_never_overwritten(db, tmp_path):
    (tmp_path / "backup").write_text("earlier")
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", tmp_path / "backup")
    assert (tmp_path / "backup").read_text() == "earlier"


def test_a_missing_folder_is_named(db, tmp_path):
    with pytest.raises(CommandError, match="No such file or directory"):
        call_command("backup", tmp_path / "missing" / "backup")


def test_a_mistyped_store_gives_no_empty_backup(new_database, new_site, tmp_path):
    assert "There is no store" in refusal(new_site(new_database()), "backup", tmp_path / "backup")
    assert not (tmp_path / "backup").exists()


@pytest.fixture
def folder(db, tmp_path, monkeypatch):
    """A data folder, beside a database that passes for empty and is never loaded."""
    monkeypatch.setattr(connection.introspection, "table_names", lambda *args: [])
    database = replace(DATABASES[connection.vendor], load=lambda copy: pytest.fail("Loaded."))
    monkeypatch.setitem(DATABASES, connection.vendor, database)
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


def archive_of(members):
    """Each member is its bytes, None to leave it out, or the type of a link."""
    members = {"parley.json": b'{"migrations": []}', "photos/ab/lamp.jpg": b"lamp"} | members
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if content in (tarfile.SYMTYPE, tarfile.LNKTYPE):
                member.type, member.linkname = content, "../.."
                archive.addfile(member)
            elif content is not None:
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def assert_refused(folder, content, cause):
    def files():
        return {path for path in folder.parent.rglob("*") if path.suffix != ".lock"}

    (archive := folder.parent / "backup").write_bytes(content)
    before = files()
    with pytest.raises(BackupError, match=cause):
        restore_backup(folder=folder, archive=archive)
    assert files() == before


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"../../outside": b"text"}, "it holds"),
        ({"photos/../../../outside": b"text"}, "it holds"),
        ({"photos/link": tarfile.SYMTYPE}, "it holds"),
        ({"secret_key": tarfile.LNKTYPE}, "it holds"),
        ({".env": b"text"}, "it holds"),
        ({"parley.json": None}, "no sound parley.json"),
        ({"parley.json": b"[]"}, "no sound parley.json"),
        ({"parley.json": json.dumps({"migrations": ["market.9999_x"]}).encode()}, "newer Parley"),
        ({}, "no database"),
        ({"parley.sqlite3": b"junk" * 999, "parley.pgdump": b"junk"}, "damaged|pg_restore: "),
    ],
)
def test_an_unsound_archive_changes_nothing(folder, members, cause):
    assert_refused(folder, archive_of(members), cause)


def test_an_absolute_name_is_refused(folder):
    assert_refused(folder, archive_of({str(folder.parent / "outside"): b"text"}), "it holds")


def test_a_backup_of_the_other_database_is_named(folder):
    (other,) = (each for vendor, each in DATABASES.items() if vendor != connection.vendor)
    assert_refused(folder, archive_of({other.member: b"rows"}), f"is of {other.name}")


def test_a_cut_or_altered_archive_is_noticed(folder):
    whole = archive_of({})
    wrong_checksum = whole[:-8] + bytes([whole[-8] ^ 1]) + whole[-7:]
    for content in (b"", b"not an archive", whole[:100], whole[:-1], wrong_checksum):
        assert_refused(folder, content, "is damaged")


def test_photos_already_there_are_neither_replaced_nor_followed(folder, monkeypatch):
    database = replace(DATABASES[connection.vendor], check=lambda copy: None)
    monkeypatch.setitem(DATABASES, connection.vendor, database)
    content = archive_of({database.member: b"rows"})
    (folder / "photos").mkdir()
    (folder / "photos/ab").symlink_to(elsewhere := folder.parent / "elsewhere")
    elsewhere.mkdir()
    assert_refused(folder, content, "behind a link")
    (folder / "photos/ab").unlink()
    (folder / "photos/ab").mkdir()
    (folder / "photos/ab/lamp.jpg").write_text("another")
    assert_refused(folder, content, "move it away")
