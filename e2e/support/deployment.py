"""The site that is being checked, known only by its URL."""

import time
from collections import deque

import httpx2
import pytest

from e2e.support.client import Client

MODEL_WAIT = 900
"""A first start downloads the model."""
CATCH_UP_WAIT = 120


class Deployment:
    def __init__(self, url, *, verify=True):
        self.url = url.rstrip("/")
        self.journal = deque(maxlen=200)
        """Every client's latest responses, which a failure leaves behind."""
        self._verify = httpx2.create_ssl_context(verify=verify)
        self._clients = []
        self.anyone = self.new_client()

    def new_client(self):
        self._clients.append(Client(self.url, journal=self.journal, verify=self._verify))
        return self._clients[-1]

    def close(self):
        for client in self._clients:
            client.close()

    def status(self):
        return self.anyone.get("/status")

    def wait_for_model(self):
        """Ends the run at once if no Parley answers."""
        try:
            self.status()["local"]["state"]
        except (httpx2.HTTPError, AssertionError, ValueError, LookupError, TypeError) as error:
            reason = str(error).partition("\n")[0][:200]
            pytest.exit(f"No Parley answers at {self.url}/api/v1/status: {reason}", returncode=1)
        if self.journal[-1].history:
            moved = str(self.journal[-1].url).removesuffix("/api/v1/status")
            pytest.exit(f"{self.url} redirects: give --base-url {moved}", returncode=1)
        self.wait_until(_has_started, MODEL_WAIT)

    def catch_up(self):
        """Lets the model and the index take in new listings. A busy site may never rest."""
        self.wait_until(lambda now: _is_settled(now) and not now["search"]["pending"])

    def wait_until(self, holds, seconds=CATCH_UP_WAIT):
        deadline = time.monotonic() + seconds
        while not holds(status := self.status()) and time.monotonic() < deadline:
            time.sleep(0.2)
        return status


def _is_settled(status):
    return status["local"]["state"] in ("warm", "off", "error")


def _has_started(status):
    return _is_settled(status) or status["local"]["prefix_tokens"] > 0
