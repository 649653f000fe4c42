"""One person's HTTP connection to the site: their cookies, their token and their forms."""

import time
from urllib.parse import urljoin

import httpx2
from bs4 import BeautifulSoup

from chat.core.loopback import is_loopback

LIMIT_WAIT = 75
"""The site's limits a minute are waited out. A longer one is an answer like any other."""
RETRY_EVERY = 5


class Page:
    def __init__(self, response):
        self.response = response
        self.status = response.status_code
        self.url = str(response.url)
        self.path = response.url.path
        self.html = BeautifulSoup(response.text, "html.parser")

    @property
    def text(self):
        """Of the page's own part, without the header, the footer and the chat."""
        return " ".join((self.html.main or self.html).get_text(" ").split())

    def form_with(self, label):
        """Where the button with this label sends its form, and the values that it would send."""
        for button in self.html.select("form button"):
            if button.get_text().strip() == label:
                form = button.find_parent("form")
                action = button.get("formaction") or form.get("action", "")
                return urljoin(self.url, action), _values(form, button)
        raise AssertionError(f"{self.url} ({self.status}) has no “{label}” button: {self.text}")


def _values(form, button):
    chosen = "input[name]:not([type=file], [type=checkbox], [type=radio]), input[name][checked]"
    # A box that must be ticked, as for the site's terms, is ticked.
    chosen += ", input[name][type=checkbox][required]"
    values = {}
    for field in [*form.select(chosen), *([button] if button.get("name") else [])]:
        values.setdefault(field["name"], []).append(field.get("value", ""))
    for box in form.select("textarea[name]"):
        values[box["name"]] = box.get_text().removeprefix("\n")
    for option in form.select("select[name] option[selected]"):
        values[option.find_parent("select")["name"]] = option["value"]
    return values


class Client:
    def __init__(self, url, *, journal, verify):
        self.url = url
        self.token = None
        self._journal = journal
        self._http = httpx2.Client(
            base_url=url,
            timeout=90,
            verify=verify,
            follow_redirects=True,
            trust_env=not is_loopback(url),
            # A kept connection can be closed by the server just as a write is sent on it.
            headers={"Connection": "close"},
        )
        self.cookies = self._http.cookies

    def request(self, method, path, **options):
        deadline = time.monotonic() + LIMIT_WAIT
        while True:
            response = self._http.request(method, path, **options)
            self._journal.append(response)
            wait = int(response.headers.get("Retry-After", RETRY_EVERY))
            if response.status_code != 429 or time.monotonic() + wait > deadline:
                return response
            time.sleep(wait)

    def open(self, path, **query):
        return Page(self.request("GET", path, params=query or None))

    def press(self, page, label, *, files=None, **typed):
        """Fills in a form of a page, or of the page at a path, and sends it."""
        page = self.open(page) if isinstance(page, str) else page
        action, values = page.form_with(label)
        headers = {"Referer": page.url, "Origin": self.url}
        return Page(self.request("POST", action, data=values | typed, files=files, headers=headers))

    def call(self, method, route, body=None, *, expect=None, headers=None, **options):
        """The JSON of an API route, which must succeed or else have the `expect` status."""
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        headers = bearer | (headers or {})
        response = self.request(method, f"/api/v1{route}", json=body, headers=headers, **options)
        assert response.status_code == expect or (response.is_success and not expect), (
            f"{method} {route} gave {response.status_code}: {response.text[:500]}"
        )
        return response.json() if response.content else None

    def get(self, route, *, expect=None, **query):
        return self.call("GET", route, expect=expect, params=query)

    def post(self, route, body, **options):
        return self.call("POST", route, body, **options)

    def close(self):
        self._http.close()
