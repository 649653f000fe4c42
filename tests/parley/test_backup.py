import stat
import subprocess

import pytest
from django.core.management import CommandError, call_command


def test_a_backup_of_a_running_site_restores_it(new_site, catalog, tmp_path):
    site, archive = new_site(), tmp_path / "backup.tar.gz"
    site.start()
    site.manage("import_listings", catalog, "--seller", "shop")
    (site.data_dir / "photos/1").mkdir(parents=True)
    (site.data_dir / "photos/1/lamp.webp").write_bytes(b"picture")
    site.manage("backup", archive)
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600

    restored = new_site(demo=True)
    restored.data_dir.mkdir()
    subprocess.run(["tar", "-xzf", archive, "-C", restored.data_dir], check=True)
    restored.start()
    assert [card["sku"] for card in restored.get("/api/v1/listings")["results"]] == ["lamp"]
    for name in ("secret_key", "photos/1/lamp.webp"):
        assert (restored.data_dir / name).read_bytes() == (site.data_dir / name).read_bytes()


def test_an_earlier_backup_is_never_overwritten(db, tmp_path):
    (tmp_path / "backup").write_text("earlier")
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", tmp_path / "backup")
    assert (tmp_path / "backup").read_text() == "earlier"


def test_a_missing_folder_is_named(db, tmp_path):
    with pytest.raises(CommandError, match="No such file or directory"):
        call_command("backup", tmp_path / "missing" / "backup")


def test_a_mistyped_data_folder_gives_no_empty_backup(new_site, tmp_path):
    result = new_site().manage("backup", tmp_path / "backup", check=False)
    assert "There is no store" in result.stderr
    assert not (tmp_path / "backup").exists()
