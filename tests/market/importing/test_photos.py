import zipfile

import pytest
from django.core.management import CommandError

from market.listings.models import Listing, Photo
from tests.market.importing.files import SAMPLES, zipped
from tests.market.samples import upload

JPEG = upload().read()


def photo_counts():
    return {listing.title: listing.photos.count() for listing in Listing.objects.all()}


def test_a_link_is_matched_by_its_file_name_and_photos_are_added_once(run, tmp_path):
    run(SAMPLES / "shopify.csv")
    assert "Links are never fetched" in run.notes
    files = dict.fromkeys(["Shop/Scarf.JPG", "Shop/scarf back.jpg", "Shop/tin-jug.jpg"], JPEG)
    (album := tmp_path / "photos.zip").write_bytes(zipped(files))
    for _ in range(2):
        run(SAMPLES / "shopify.csv", "--photos", album)
        assert photo_counts().items() >= {"Wool scarf": 2, "Tin jug": 1}.items()
        assert Photo.objects.count() == 3


def test_no_name_leads_out_of_the_folder(run, tmp_path):
    (secret := tmp_path / "secret.jpg").write_bytes(JPEG)
    (folder := tmp_path / "album").mkdir()
    (folder / "lamp.jpg").write_bytes(JPEG)
    (folder / "link.jpg").symlink_to(secret)
    (folder / "up").symlink_to(tmp_path)
    names = ["../secret.jpg", secret, f"file://{secret}", "link.jpg", "up/secret.jpg"]
    rows = "".join(f"Spy,5,{name}\n" for name in names)
    run(f"title,price,photo\n{rows}Lamp,5,C:\\Pictures\\lamp.jpg\n", "--photos", folder)
    assert Photo.objects.get().listing.title == "Lamp"
    assert "Rows 2, 3, 4, 5, 6: A photo is not among" in run.notes


def test_photos_pass_the_forms_checks(run, tmp_path):
    files = {"a.jpg": b"<svg/>", "b.jpg": JPEG + bytes(21 * 2**20), "c.jpg": JPEG}
    (album := tmp_path / "photos.zip").write_bytes(zipped(files))
    run('title,price,photos\nLamp,5,"a.jpg, b.jpg; c.jpg"\n', "--photos", album)
    assert photo_counts() == {"Lamp": 1}
    assert "“a.jpg” was left out. That is not a JPEG" in run.notes and "20 MB" in run.notes


@pytest.mark.parametrize(
    ("data", "cause"),
    [(JPEG, "a folder or a zip"), (zipped({"a": ""}, zipfile.ZIP_BZIP2), "Deflate")],
    ids=["picture", "bzip2"],
)
def test_an_album_that_cannot_be_read_safely_is_refused(run, tmp_path, data, cause):
    (album := tmp_path / "photos.zip").write_bytes(data)
    with pytest.raises(CommandError, match=cause):
        run("title,price\nLamp,5\n", "--photos", album)
