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
        self.forms = [{}]
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({})
        unticked = given.get("type") in ("radio", "checkbox") and "checked" not in given
        if tag == "input" and "name" in given and not unticked:
            self.forms[-1][given["name"]] = given.get("value") or ""


class Shopper:
    """Signs up at once. Set `url` to carry on at another host."""

    def __init__(self, url):
        self.url = url
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers["Connection"] = "close"
        name = f"person{secrets.token_hex(4)}"
        self.submit("/accounts/signup/", "password1", {"username": name, "password1": PASSWORD})

    def get(self, path):
        response = self.http.get(self.url + path, timeout=60, allow_redirects=False)
        assert response.status_code == 200, path
        return response

    def submit(self, path, having, typed, files=None):
        """Sends the form that has this field, and gives the path that confirms it."""
        form = next(each for each in Forms(self.get(path).text).forms if having in each)
        response = self.http.post(
            self.url + path, form | typed, files=files, timeout=60, allow_redirects=False
        )
        assert response.status_code == 302, response.text
        return urlsplit(response.headers["Location"]).path

    def sell(self, title):
        photo = io.BytesIO()
        Image.effect_noise((640, 480), 64).save(photo, "JPEG")
        files = {"photos": ("photo.jpg", photo.getvalue())}
        return self.submit("/sell/", "title", {"title": title, "price": "25"}, files)

    def buy(self, listing):
        return self.submit(f"{listing}checkout/", "price", {})

    def photos(self, listing):
        """The listing's photos by path, each checked to be a whole picture."""
        paths = set(re.findall(r"/photos/[\w/-]+\.jpg", self.get(listing).text))
        found = {path: self.get(path).content for path in paths}
        for content in found.values():
            Image.open(io.BytesIO(content)).load()
        return found
