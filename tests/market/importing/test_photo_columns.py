import pytest

from market.listings.models import Photo
from tests.market.samples import upload


@pytest.fixture
def album(tmp_path):
    (folder := tmp_path / "album").mkdir()
    for name in ("Mill_Lane,_York.jpg", "a.jpg", "b.jpg"):
        (folder / name).write_bytes(upload().read())
    return f"--photos={folder}"


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("https://shop.example/img/Mill_Lane,_York.jpg", 1),
        ("https://shop.example/Mill_Lane,_York.jpg?v=1,https://shop.example/a.jpg", 2),
        ("a.jpg, Mill_Lane,_York.jpg;b.jpg", 3),
        ("a, b", 2),
    ],
)
def test_a_name_may_hold_a_comma(run, album, cell, count):
    run(f'Title,Price,Photos\nPrint,5,"{cell}"\n', album)
    assert Photo.objects.count() == count and "not among" not in run.notes


def test_several_columns_can_be_named(run, album):
    run(
        "Title,Price,Front,Back\nPrint,5,a.jpg,b.jpg\n",
        album,
        "--column=photos=Front",
        "--column=photos=Back",
    )
    assert Photo.objects.count() == 2
