import io
import random

import pytest
from filelock import FileLock
from PIL import ExifTags, Image, ImageCms

from market.core.errors import Refused
from market.listings import image_decoder, images
from market.listings.images import render_photo
from tests.market.samples import encoded


def opened(data):
    return Image.open(io.BytesIO(data))


@pytest.mark.parametrize("format", ["JPEG", "HEIF", "WEBP"])
def test_a_phone_photo_is_turned_upright_and_loses_its_metadata(format):
    sideways = Image.new("RGB", (200, 100), "blue")
    sideways.paste("red", (0, 0, 100, 100))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "secret"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 0.0)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    file = encoded(sideways, format, exif=exif.tobytes(), comment="secret", icc_profile=profile)

    for data in vars(render_photo(file)).values():
        picture = opened(data)
        assert (picture.format, picture.size) == ("JPEG", (100, 200))
        assert picture.getpixel((50, 20))[0] > 200
        assert not picture.getexif()
        assert "icc_profile" not in picture.info
        assert b"secret" not in data


def test_a_large_photo_is_resized():
    renditions = render_photo(encoded(Image.new("RGB", (4000, 3000))))
    assert opened(renditions.full).size == (1600, 1200)
    assert opened(renditions.thumbnail).size == (640, 480)


@pytest.mark.parametrize(
    ("mode", "colour", "format", "grey"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", 255),
        ("LA", (0, 0), "PNG", 255),
        ("I;16", 32768, "PNG", 128),
        ("CMYK", (0, 0, 0, 255), "JPEG", 0),
        ("L", 100, "GIF", 100),
    ],
)
def test_other_colour_modes_keep_their_look(mode, colour, format, grey):
    picture = opened(render_photo(encoded(Image.new(mode, (8, 8), colour), format)).full)
    assert picture.getpixel((4, 4)) == pytest.approx((grey, grey, grey), abs=3)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>',
        encoded(Image.new("RGB", (8, 8)), "TIFF").read(),
    ],
    ids=["empty", "svg", "tiff"],
)
def test_other_files_are_refused(data):
    with pytest.raises(Refused, match="not a JPEG"):
        render_photo(io.BytesIO(data))


def test_half_a_photo_is_refused():
    data = encoded(Image.effect_noise((200, 200), 50)).read()
    with pytest.raises(Refused, match="damaged"):
        render_photo(io.BytesIO(data[: len(data) // 2]))


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_size_limits():
    with pytest.raises(Refused, match="20 MB"):
        render_photo(io.BytesIO(bytes(images.MAX_BYTES + 1)))
    assert render_photo(encoded(Image.new("L", (10_000, 6000)))).full
    for size, format in [
        ((10_000, 6001), "JPEG"),
        ((8000, 8000), "PNG"),
        ((10_000, 10_000), "PNG"),
    ]:
        with pytest.raises(Refused, match="60 megapixels"):
            render_photo(encoded(Image.new("1", size), format))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", image_decoder.FORMATS)
def test_a_corrupted_file_is_a_photo_or_a_refusal(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "A phone"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 0.0)
    sound = encoded(Image.new("RGB", (16, 8), "red"), format, exif=exif.tobytes()).read()
    chance, outcomes = random.Random(1), set()
    for _ in range(150):
        data = bytearray(sound)
        for _ in range(2):
            data[chance.randrange(len(data))] = chance.choice([chance.randrange(13), 255])
        try:
            outcomes.add(opened(image_decoder.decode(bytes(data)).full).format)
        except Refused:
            outcomes.add("refused")
    assert outcomes == {"JPEG", "refused"}


def test_a_large_photo_waits_for_another_workers_and_holds_up_no_small_one(
    settings, tmp_path, monkeypatch
):
    settings.PARLEY_DATA_DIR = tmp_path
    monkeypatch.setattr(images, "WAIT_SECONDS", 0)
    with FileLock(tmp_path / "large-photo.lock"):
        with pytest.raises(Refused, match="busy with other photos"):
            render_photo(encoded(Image.new("1", (5000, 4000)), "PNG"))
        assert opened(render_photo(encoded(Image.new("RGB", (8, 8)))).full).size == (8, 8)


def test_a_big_photo_is_decoded_outside_the_worker_and_refused_in_the_same_words(monkeypatch):
    monkeypatch.delattr(image_decoder, "decode")
    data = encoded(Image.new("RGB", (2000, 1500))).read()
    with pytest.raises(Refused, match="damaged"):
        render_photo(io.BytesIO(data[: len(data) // 2]))
