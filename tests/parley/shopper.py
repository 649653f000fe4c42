"""A person at a served site, without a browser."""

import io
import re
import secrets
from html.parser import HTMLParser
from urllib.parse import urlsplit

import requests
from PIL import Image

PASSWORD = "plum-kettle-orbit"


class Forms(HTMLParser):
    """What each form of a page would send if it were left as it is."""

    def __init__(self, html):
        super().__init__()
        self.forms, self._select = [{}], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({})
        if tag == "select":
            self._select = given.get("name")
        if tag == "option" and "selected" in given:
            self.forms[-1][self._select] = given["value"]
        unticked = given.get("type") in ("radio", "checkbox") and "checked" not in given
        if tag == "input" and "name" in given and not unticked:
            self.forms[-1][given["name"]] = given.get("value") or ""


class Guest:
    """Set `url` to carry on at another host."""

    def __init__(self, url, cookies=None):
        self.url = url
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers["Connection"] = "close"
        for name, value in (cookies or {}).items():
            self.http.cookies.set(name, value, domain=urlsplit(url).hostname)

    def get(self, path):
        response = self.http.get(self.url + path, timeout=60, allow_redirects=False)
        assert response.status_code == 200, path
        return response

    def submit(self, path, having, typed, files=None):
        """Sends the form that has this field, and gives the path that confirms it."""
        form = next(each for each in Forms(self.get(path).text).forms if having in each)
        return self.press(path, form | typed, files)

    def press(self, path, form=None, files=None):
        """Sends a form without opening its page."""
        response = self.post(path, form or {}, files)
        assert response.status_code == 302, response.text
        return urlsplit(response.headers["Location"]).path

    def sign_in(self, name, password):
        self.submit("/accounts/login/", "password", {"login": name, "password": password})

    def buy(self, listing, **terms):
        return self.submit(f"{listing}checkout/", "price", terms)

    def photos(self, listing):
        """The listing's photos by path, each checked to be a whole picture."""
        paths = set(re.findall(r"/photos/[\w/-]+\.jpg", self.get(listing).text))
        found = {path: self.get(path).content for path in paths}
        for content in found.values():
            Image.open(io.BytesIO(content)).load()
        return found

    def api(self, path, body=None, *, token, method=None, key=None):
        response = self.http.request(
            method or ("GET" if body is None else "POST"),
            f"{self.url}/api/v1{path}",
            json=body,
            headers={"Authorization": f"Bearer {token}", "Idempotency-Key": key},
            timeout=60,
        )
        assert response.ok, response.text
        return response.json()

    def post(self, path, form, files=None):
        token = {"csrfmiddlewaretoken": self.http.cookies.get_dict()["csrftoken"]}
        return self.http.post(
            self.url + path, form | token, files=files, timeout=60, allow_redirects=False
        )


class Shopper(Guest):
    """Signs up at once."""

    def __init__(self, url, name=None, email=""):
        super().__init__(url)
        name = name or f"person{secrets.token_hex(4)}"
        typed = {"username": name, "email": email, "password1": PASSWORD}
        self.submit("/accounts/signup/", "password1", typed)

    def sell(self, title, *, size=(640, 480), **details):
        photo = io.BytesIO()
        Image.effect_noise(size, 64).save(photo, "JPEG")
        files = {"photos": ("photo.jpg", photo.getvalue())}
        return self.submit("/sell/", "title", {"title": title, "price": "25", **details}, files)
