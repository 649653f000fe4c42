"""The documented production set-up: one proxy that provides HTTPS."""

import re

import pytest
from django.contrib.auth.models import User

from parley.proxy import see_through_proxies

PRODUCTION = {"PARLEY_PUBLIC_URL": "https://shop.example.com", "PARLEY_TRUSTED_PROXIES": "1"}


@pytest.fixture
def behind_proxy(settings):
    settings.PARLEY_PUBLIC_URL = "https://shop.example.com:8443"
    settings.PARLEY_TRUSTED_PROXIES = 1
    settings.ALLOWED_HOSTS = ["shop.example.com", "other.example.com"]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    settings.SECURE_SSL_REDIRECT = True


@pytest.fixture
def seen(rf):
    return lambda **headers: see_through_proxies(lambda request: request)(rf.get("/", **headers))


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.1", "192.0.2.1"),
        (1, "a claim, 192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9, 192.0.2.1, 10.0.0.1", "192.0.2.1"),
        (2, "192.0.2.1", "192.0.2.1"),
        (1, "192.0.2.1:50123", "192.0.2.1"),
        (1, "[2001:db8::1]:50123", "2001:db8::1"),
        (1, "2001:db8::1", "2001:db8::1"),
        (1, "unknown", "127.0.0.1"),
        (1, "", "127.0.0.1"),
    ],
)
def test_only_the_operators_proxies_name_the_address(settings, seen, proxies, forwarded, address):
    settings.PARLEY_TRUSTED_PROXIES = proxies
    assert seen(HTTP_X_FORWARDED_FOR=forwarded).META["REMOTE_ADDR"] == address


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("shop.example.com", "https://shop.example.com:8443/"),
        ("127.0.0.1:8000", "https://shop.example.com:8443/"),
        ("other.example.com", "https://other.example.com/"),
    ],
)
def test_what_the_proxy_leaves_out_comes_from_the_public_url(behind_proxy, seen, host, url):
    assert seen(HTTP_HOST=host).build_absolute_uri() == url


@pytest.mark.django_db
def test_plain_http_is_redirected_but_a_probe_is_not(client, behind_proxy):
    plain = {"Host": "shop.example.com", "X-Forwarded-Proto": "http"}
    assert client.get("/help/", headers=plain)["Location"] == "https://shop.example.com:8443/help/"
    assert client.get("/healthz", headers=plain | {"Host": "10.0.0.7"}).status_code == 200


@pytest.mark.django_db
def test_one_visitors_wrong_passwords_do_not_lock_out_the_next(client, behind_proxy):
    def is_limited(name, address):
        headers = {"Host": "shop.example.com", "X-Forwarded-For": address}
        page = client.post("/accounts/login/", {"login": name, "password": "x"}, headers=headers)
        return "Too many" in page.text

    tries = [is_limited(f"name{n}", f"192.0.2.{n}, 198.51.100.1") for n in range(11)]
    assert tries == [False] * 10 + [True]
    assert not is_limited("another", "198.51.100.2")


@pytest.mark.django_db
def test_a_reset_link_leads_to_the_public_url(client, behind_proxy, mailoutbox):
    User.objects.create_user("seller", "seller@example.com")
    sent = {"email": "seller@example.com"}
    client.post("/accounts/password/reset/", sent, headers={"Host": "localhost:1234"})
    assert re.search(r"https://shop\.example\.com:8443/\S+/key/", mailoutbox[0].body)


@pytest.mark.parametrize(("hsts", "silenced"), [("", 2), ("preload", 0)])
def test_djangos_deployment_check_is_clean(new_site, hsts, silenced):
    site = new_site(PRODUCTION | {"PARLEY_HSTS": hsts})
    checked = site.manage("check", "--deploy", "--fail-level", "WARNING")
    assert f"no issues ({silenced} silenced)" in checked.stdout
