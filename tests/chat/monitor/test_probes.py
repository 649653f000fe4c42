import math
import socket
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from prometheus_client.parser import text_string_to_metric_families

from chat.core.openai_client import Usage
from chat.local import ipc
from chat.monitor import histogram, jobs, metrics
from chat.monitor.recording import record_priming
from tests.chat.monitor.events import answered
from tests.market.samples import make_user

TOKEN = "a-token-for-the-tests"
# The test client only puts this in a header.
BY_ADDRESS = {"Host": "192.0.2.7:8000"}


@pytest.fixture
def scrape(client, db, settings):
    settings.PARLEY_METRICS_TOKEN = TOKEN

    def scrape():
        response = client.get(
            "/metrics", headers={"Authorization": f"Bearer {TOKEN}", **BY_ADDRESS}
        )
        assert response.status_code == 200
        return {
            (sample.name, *sorted(sample.labels.values())): sample.value
            for family in text_string_to_metric_families(response.text)
            for sample in family.samples
        }

    return scrape


def test_probes_answer_a_balancer_that_pages_would_refuse(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True

    assert client.get("/", headers=BY_ADDRESS).status_code != 200
    assert client.get("/healthz", headers=BY_ADDRESS).json() == {"alive": True}
    assert client.head("/readyz", headers=BY_ADDRESS).status_code == 200
    assert client.post("/readyz").status_code == 405


def test_a_loading_model_is_reported_but_the_site_is_ready(client, db, settings):
    settings.PARLEY_LOCAL_MODEL = ""

    response = client.get("/readyz")

    assert (response.status_code, response.json()["local"]) == (200, "loading")


def test_a_worker_that_is_still_reading_the_catalog_is_not_ready(client, db, monkeypatch):
    monkeypatch.setattr("market.search.is_loading", lambda: True)

    response = client.get("/readyz")

    assert (response.status_code, response.json()["search"]) == (503, "loading")


def test_a_hung_model_process_leaves_the_site_ready(client, db, settings, tmp_path):
    settings.PARLEY_LOCAL_MODEL, settings.PARLEY_DATA_DIR = "", tmp_path

    with socket.socket(socket.AF_UNIX) as hung:
        hung.bind(str(ipc.socket_path(tmp_path)))
        hung.listen()
        response = client.get("/readyz")

    assert (response.status_code, response.json()["local"]) == (200, "loading")


def test_a_missing_migration_is_not_ready_but_one_from_newer_code_is(client, db):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("monitor", "9999_from_the_next_release")
    assert client.get("/readyz").status_code == 200

    recorder.record_unapplied("monitor", "0001_initial")
    response = client.get("/readyz")

    assert (response.status_code, response.json()["migrations"]) == (503, "pending")


def test_without_a_database_the_site_is_alive_but_not_ready(client, db, settings):
    def fail(*arguments):
        raise OperationalError("no route to db.internal")

    settings.PARLEY_METRICS_TOKEN = TOKEN
    with connection.execute_wrapper(fail):
        health, readiness = client.get("/healthz"), client.get("/readyz")
        scraped = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})

    assert [each.status_code for each in (health, readiness, scraped)] == [200, 503, 503]
    assert "db.internal" not in readiness.text


@pytest.mark.parametrize(
    ("token", "header"),
    [(TOKEN, ""), (TOKEN, "Bearer wrong"), (TOKEN, "Bearer é"), (TOKEN, TOKEN), ("", "Bearer ")],
)
def test_metrics_are_refused_without_the_token(client, db, settings, token, header):
    settings.PARLEY_METRICS_TOKEN = token
    client.force_login(make_user("member"))

    assert client.get("/metrics", headers={"Authorization": header}).status_code == 401


def test_staff_need_no_token(staff):
    assert "parley_chat_messages_total" in staff.get("/metrics").text


def test_metrics_tell_what_happened(scrape):
    answered(seconds=0.3, usage=Usage(900, 880, 5), passed=(("hosted", 'a "cause"'),))
    answered(seconds=5, queue_seconds=4, understood=False)
    record_priming(seconds=1.5, prefix_tokens=900, read_tokens=40, source="read")

    expected = {
        ("parley_chat_messages_total", "local"): 2,
        ("parley_chat_messages_total", "keyword"): 0,
        ("parley_chat_not_understood_total", "local"): 1,
        ("parley_chat_tokens_total", "fresh", "local"): 20,
        ("parley_chat_passed_over_total", 'a "cause"', "hosted"): 1,
        ("parley_chat_reply_seconds_bucket", "0.2", "local"): 0,
        ("parley_chat_reply_seconds_bucket", "0.3", "local"): 1,
        ("parley_chat_reply_seconds_bucket", "6.0", "local"): 2,
        ("parley_chat_reply_seconds_count", "local"): 2,
        ("parley_chat_reply_seconds_sum", "local"): 5.3,
        ("parley_chat_queue_seconds_sum",): 4,
        ("parley_priming_seconds_total",): 1.5,
        ("parley_local_state", "off"): 1,
        ("parley_hosted_state", "parked"): 0,
    }
    assert {name: value for name, value in scrape().items() if name in expected} == expected


def test_pruning_takes_nothing_from_the_metrics(scrape, ago):
    with ago(timedelta(days=90)):
        answered(understood=False)
    before = scrape()

    jobs.prune()

    assert scrape() == before


def test_every_bucket_is_exact():
    assert set(metrics.BUCKETS) <= set(histogram.BOUNDS)
    assert metrics.BUCKETS[-1] == math.inf


def test_a_host_with_a_full_disk_is_alive_but_not_ready(client, db, monkeypatch):
    monkeypatch.setattr("market.core.disk.FULL_BYTES", 10**18)
    response = client.get("/readyz")
    assert (response.status_code, response.json()["disk"]) == (503, "full")
    assert client.get("/healthz").status_code == 200
