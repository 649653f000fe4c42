"""Throw-away accounts. Deleting one takes its listings, photos, orders and messages with it."""

import hashlib
import json
import re
import secrets
from dataclasses import asdict, dataclass, field

from filelock import FileLock, Timeout

SCOPES = ["read", "message", "offer", "draft", "sell", "orders"]


@dataclass(frozen=True)
class Account:
    username: str
    password: str = field(repr=False)

    @classmethod
    def invent(cls, role):
        return cls(f"e2e-{role}-{secrets.token_hex(4)}", secrets.token_urlsafe(16))


def sign_in(client, account):
    typed = {"login": account.username, "password": account.password}
    return client.press("/accounts/login/", "Sign in", **typed)


def is_signed_in(client):
    return client.open("/accounts/data/").path == "/accounts/data/"


def make_token(client, scopes):
    """It is named after its scopes."""
    page = client.press("/accounts/tokens/", "Make token", name=" ".join(scopes), scopes=scopes)
    return page.html.select_one("#secret").get_text().strip()


class Accounts:
    """Each is written down before it is made, so the next run removes what a killed one left."""

    def __init__(self, deployment, folder):
        self._deployment = deployment
        self._folder = folder
        self._site = hashlib.sha256(deployment.url.encode()).hexdigest()[:12]
        self._ledger = folder / f"{self._site}-{secrets.token_hex(6)}.jsonl"
        self._running = FileLock(self._ledger.with_suffix(".lock"))
        self._running.acquire()
        self._clients = {}

    def reserve(self, role):
        """An account that the caller is about to make."""
        account = Account.invent(role)
        self._ledger.touch(mode=0o600)
        with self._ledger.open("a") as ledger:
            print(json.dumps(asdict(account)), file=ledger)
        return account

    def sign_up(self, role):
        """A signed-in client, with its `account` and a token that allows everything."""
        client = self._deployment.new_client()
        client.account = account = self.reserve(role)
        self._clients[account] = client
        typed = {"username": account.username, "password1": account.password}
        client.press("/accounts/signup/", "Sign up", **typed)
        client.token = make_token(client, SCOPES)
        return client

    def remove_leftovers(self):
        for ledger in set(self._folder.glob(f"{self._site}-*.jsonl")) - {self._ledger}:
            try:
                with FileLock(ledger.with_suffix(".lock"), timeout=0):
                    self._remove(ledger)
            except Timeout:
                continue  # That run is still going.

    def remove_own(self):
        try:
            self._remove(self._ledger)
        finally:
            self._running.release()

    def _remove(self, ledger):
        lines = ledger.read_text().splitlines() if ledger.exists() else []
        accounts = [Account(**json.loads(line)) for line in lines]
        clients = {account: client for account in accounts if (client := self._client(account))}
        # An open order keeps both of its parties from leaving.
        for client in clients.values():
            _close_orders(client)
        stuck = [
            f"{account.username}: {page.text}"
            for account, client in clients.items()
            if "Your account is deleted." not in (page := _delete(client, account)).text
        ]
        assert not stuck, f"These accounts remain, and are listed in {ledger}: {stuck}"
        ledger.unlink(missing_ok=True)
        ledger.with_suffix(".lock").unlink(missing_ok=True)

    def _client(self, account):
        """None for an account that was never made, or is deleted already."""
        client = self._clients.get(account) or self._deployment.new_client()
        if not is_signed_in(client):
            sign_in(client, account)
        return client if is_signed_in(client) else None


def _close_orders(client):
    links = client.open("/orders/").html.select("main a[href]")
    for path in {link["href"] for link in links if re.fullmatch(r"/orders/\d+/", link["href"])}:
        order = client.open(path)
        for label in ("Cancel order", "I have received it"):
            if label in order.text:
                client.press(order, label)
                break


def _delete(client, account):
    page = client.open("/accounts/delete/")
    if not page.html.select("main [name=password]"):
        return page
    return client.press(page, "Delete my account for good", password=account.password)
