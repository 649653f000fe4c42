import io
import zipfile
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from market.inbox.models import Message, MessagePhoto
from market.privacy.export import archive_response
from tests.market.inbox.writing import write
from tests.market.samples import encoded, make_listing, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def thread(client):
    thread = write(make_listing()).thread
    client.force_login(thread.seller)
    return thread


def files():
    return set(Path(default_storage.location).glob("messages/*/*"))


def test_a_photo_is_sent_once_without_its_metadata_and_at_no_public_address(client, thread):
    exif, before = Image.Exif(), files()
    exif[0x010F] = "Private camera"
    picture = encoded(Image.new("RGB", (40, 30)), exif=exif).read()
    for _ in range(2):
        client.post(thread.get_absolute_url(), {"photos": SimpleUploadedFile("a.jpg", picture)})
    photo = MessagePhoto.objects.get()
    assert len(files() - before) == 2
    assert photo.thumbnail.name == photo.image.name.replace(".jpg", "-small.jpg")
    client.force_login(thread.buyer)
    assert f"{photo.url}?small" in client.get(thread.get_absolute_url()).text
    response = client.get(photo.url)
    assert "no-store" in response["Cache-Control"]
    assert b"Private camera" in picture and b"Private camera" not in response.getvalue()
    for name in (photo.image.name, photo.image.name.removeprefix("messages/")):
        assert client.get(f"/photos/{name}").status_code == 404
    archive = zipfile.ZipFile(io.BytesIO(archive_response(thread.buyer).getvalue()))
    assert f"photos/{photo.image.name}" in archive.namelist()


@pytest.mark.parametrize(
    ("photos", "cause"),
    [
        (lambda: [upload(), SimpleUploadedFile("notes.jpg", b"words")], "notes.jpg was not added"),
        (lambda: [upload() for _ in range(5)], "at most 4 photos"),
    ],
)
def test_refused_photos_send_nothing_and_keep_the_words(client, thread, photos, cause):
    before = files()
    page = client.post(thread.get_absolute_url(), {"body": "The back", "photos": photos()}).text
    assert cause in page and "The back</textarea>" in page
    assert Message.objects.count() == 1 and files() == before


def test_a_deleted_photo_leaves_no_file(client, thread, django_capture_on_commit_callbacks):
    before = files()
    client.post(thread.get_absolute_url(), {"photos": upload()})
    with django_capture_on_commit_callbacks(execute=True):
        assert MessagePhoto.objects.all().delete()[0] == 1
    assert files() == before
    assert "Its photos have been deleted" in client.get(thread.get_absolute_url()).text
