"""Ways to watch the code under test at work."""

import time

from django.db import connection
from django.test.utils import CaptureQueriesContext

PATIENCE = 60


def wait_until(check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.005)
    return found


def count_queries(client, url):
    client.get(url, follow=True)  # A first visit marks things as read, and fills caches.
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url, follow=True).status_code == 200, url
    # A token's use is noted once a minute, by whichever request comes then.
    return sum('SET "used_at"' not in query["sql"] for query in queries)
