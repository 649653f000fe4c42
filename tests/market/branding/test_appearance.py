import io

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from market.accounts.models import Visitor
from market.branding.models import Picture
from market.branding.pictures import logo_pictures
from market.content.models import SiteSettings
from market.listings import images
from market.look import change_look
from tests.market.samples import encoded

pytestmark = pytest.mark.django_db


def ring(colour):
    """On a transparent background, with a wide margin."""
    picture = Image.new("RGBA", (200, 100))
    picture.paste(colour, (30, 15, 170, 85))
    picture.paste((0, 0, 0, 0), (50, 35, 150, 65))
    return SimpleUploadedFile("ring.png", encoded(picture, "PNG").read())


@pytest.fixture
def save(admin_client):
    url = reverse("admin:content_appearance_change", args=[1])
    return lambda **fields: admin_client.post(url, fields)


def home(client):
    return BeautifulSoup(client.get("/").text, "html.parser")


def fetched(client, url):
    return Image.open(io.BytesIO(client.get(url).content))


def test_a_logo_and_an_icon_are_shown_kept_and_removed(client, save):
    SiteSettings.objects.create(email_domains="mill.example")
    save(logo=ring("orange"), icon=ring("orange"))
    save(logo_has_name="on")
    page = home(client)
    assert fetched(client, page.select_one(".logo img")["src"]).size == (140, 70)
    assert page.select_one(".logo .visually-hidden").get_text() == "Parley"
    assert fetched(client, page.select_one("link[rel=icon]")["href"]).size == (192, 192)
    manifest = client.get(page.select_one("link[rel=manifest]")["href"]).json()
    for icon in manifest["icons"]:
        assert "{}x{}".format(*fetched(client, icon["src"]).size) == icon["sizes"]
    assert (manifest["name"], len(manifest["icons"])) == ("Parley", 2)

    save(remove_logo="on", remove_icon="on", logo_has_name="on")
    assert not home(client).select(".logo img, .logo .visually-hidden")
    assert not Picture.objects.exists()
    assert SiteSettings.objects.get().email_domains == "mill.example"


@pytest.mark.parametrize(
    ("ink", "behind"),
    [("black", (255, 255, 255, 255)), ("white", (27, 32, 30, 255)), ("orange", (0, 0, 0, 0))],
)
def test_a_logo_that_one_mode_would_hide_gets_a_backing(ink, behind):
    logo = Image.open(io.BytesIO(logo_pictures(ring(ink))["logo"]))
    assert logo.getpixel((logo.width // 2, logo.height // 2)) == behind


def test_a_large_logo_stays_transparent(monkeypatch):
    monkeypatch.setattr(images, "SMALL_PIXELS", 0)
    logo = Image.open(io.BytesIO(logo_pictures(ring("orange"))["logo"]))
    assert logo.getpixel((70, 35)) == (0, 0, 0, 0)


def test_what_is_no_picture_or_colour_is_refused_and_nothing_is_saved(save):
    drawing = SimpleUploadedFile("logo.png", b"<svg><script>x</script></svg>")
    page = save(logo=drawing, icon=ring("red"), accent_colour="red;}*{display:none").text
    for reason in ("not a JPEG, PNG", "choose this picture again", "Give a colour’s name"):
        assert reason in page
    assert not Picture.objects.exists() and not SiteSettings.objects.exists()


def test_the_sites_colours_lie_beneath_a_visitors_own(admin_client, admin_user, save):
    def css():
        return admin_client.get(home(admin_client).select_one("#look-css")["href"]).text

    save(accent_colour="Burgundy", page_colour="ivory")
    assert "--accent: #800020;" in css() and "--page: #fffff0;" in css()
    assert "#800020" in admin_client.get(home(admin_client).select_one("[rel=icon]")["href"]).text
    change_look(visitor=Visitor.objects.create(user=admin_user), accent="teal")
    assert "--accent: #008080;" in css() and "--page: #fffff0;" in css()
