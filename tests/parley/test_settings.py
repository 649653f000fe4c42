import re
import subprocess
import sys

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection

from parley import paths

pytestmark = pytest.mark.django_db
PASSWORD = "plum-kettle-orbit"


def test_the_cache_is_shared_through_the_database():
    cache.set("attempts", 3)
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM parley_cache")
        assert cursor.fetchone() == (1,)


def test_a_username_and_password_are_enough_to_sign_up(client, mailoutbox):
    client.post("/accounts/signup/", {"username": "seller", "password1": PASSWORD})
    assert client.session["_auth_user_id"] == str(User.objects.get(username="seller").pk)
    assert mailoutbox == []


def test_repeated_wrong_passwords_are_slowed_down(client):
    User.objects.create_user("seller", password=PASSWORD)
    for _ in range(5):
        client.post("/accounts/login/", {"login": "seller", "password": "wrong"})
    response = client.post("/accounts/login/", {"login": "seller", "password": PASSWORD})
    assert "Too many failed login attempts" in response.text


def test_the_admin_signs_in_through_the_limited_form(client):
    assert client.get("/admin/login/")["Location"].startswith("/accounts/login/")


def test_a_forgotten_password_is_reset_by_mail(client, mailoutbox):
    user = User.objects.create_user("seller", "seller@example.com")
    client.post("/accounts/password/reset/", {"email": user.email})
    form = client.get(re.search(r"http://\S+/key/\S+", mailoutbox[0].body)[0])["Location"]
    client.post(form, {"password1": PASSWORD, "password2": PASSWORD})
    user.refresh_from_db()
    assert user.check_password(PASSWORD)


def test_the_limit_on_an_account_holds_across_addresses_hosts_and_spellings(client):
    User.objects.create_user("seller", password=PASSWORD)
    for n, login in enumerate(["seller", "Seller", "SELLER", " seller", "seller "]):
        origin = {"REMOTE_ADDR": f"192.0.2.{n}", "HTTP_HOST": f"localhost:{8000 + n}"}
        client.post("/accounts/login/", {"login": login, "password": "wrong"}, **origin)
    response = client.post("/accounts/login/", {"login": "seller", "password": PASSWORD})
    assert "Too many failed login attempts" in response.text


def test_the_embedders_runtime_keeps_no_identifier_to_report_by(new_site, tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    site = new_site({"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)})
    load = "import parley.settings, onnxruntime"
    subprocess.run([sys.executable, "-c", load], env=site.env, cwd=paths.ASSETS, check=True)
    assert list(tmp_path.iterdir()) == []
