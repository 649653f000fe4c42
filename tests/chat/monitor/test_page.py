import re
from datetime import timedelta

import pytest

from chat import router
from chat.core.openai_client import Usage
from chat.hosted.mock import MockHosted
from chat.monitor import charts, jobs
from chat.monitor.recording import record_priming, record_refusal
from chat.tiers import Question
from market.look import Look
from tests.chat.monitor.events import answered
from tests.market.samples import make_user
from tests.observing import count_queries

pytestmark = pytest.mark.django_db


def words_of(response):
    assert response.status_code == 200
    return " ".join(re.sub("<[^>]*>", " ", response.text).split())


def test_only_staff_see_the_page_or_a_link_to_it(client):
    assert client.get("/monitor/").url.startswith("/accounts/login/")
    client.force_login(make_user("member"))

    assert client.get("/monitor/").status_code == 404
    assert "/monitor/" not in client.get("/").text


def test_the_page_tells_what_happened(staff):
    for _ in range(3):
        answered(usage=Usage(1000, 950, 5), queue_seconds=0.09, passed=(("hosted", "parked"),))
    answered("keyword", seconds=0.01, passed=(("hosted", "off"), ("local", "busy")))
    answered(usage=Usage(1000, 150, 5), seconds=9, miss="evicted")
    record_refusal(cause="rate")
    record_priming(seconds=0.5, prefix_tokens=1100, read_tokens=40, source="read")

    words = words_of(staff.get("/monitor/"))

    for fact in (
        "Local 4 (80%) Keyword 1 (20%)",
        "Median 275 ms 95th percentile 9.5 s",
        "Cached 3,000 (75%) Fresh 1,000 (25%)",
        "Local: evicted 1",
        "Hosted: parked 3",
        "Local: busy 1",
        "Median 90 ms",
        "Sent too fast 1 (100%)",
        "40 of 1,100 0.50 s",
    ):
        assert fact in words
    assert "Hosted: off" not in words


@pytest.mark.parametrize(
    ("period", "messages"), [("hour", 1), ("day", 2), ("week", 3), ("month", 4), ("\0", 2)]
)
def test_a_period_holds_its_own_messages(staff, ago, period, messages):
    for hours in (0, 3, 3 * 24, 20 * 24, 31 * 24):
        with ago(timedelta(hours=hours)):
            answered()
    jobs.prune()

    words = words_of(staff.get("/monitor/", {"period": period, "page": "x"}))

    assert f"Messages {messages} Median" in words


def test_the_chat_itself_feeds_the_page(staff, settings):
    settings.PARLEY_CHAT_RATE = 1

    statuses = [staff.post("/chat/say", {"message": "a lamp"}).status_code for _ in range(2)]

    assert statuses == [302, 302]
    assert "Keyword 1 (100%)" in words_of(staff.get("/monitor/"))
    assert "Sent too fast 1" in words_of(staff.get("/monitor/"))


def test_a_spent_quota_shows_with_its_reset_and_without_the_key(staff, settings):
    with MockHosted(quota=1) as mock:
        settings.PARLEY_HOSTED_URL, settings.PARLEY_HOSTED_KEY = mock.url, "sk-test-key"
        settings.PARLEY_HOSTED_BUDGET = 50
        tiers = [router.choose(Question("a lamp", Look())).tier for _ in range(2)]

    response = staff.get("/monitor/")

    assert tiers == ["hosted", "keyword"]
    assert f"Parked until {mock.reset_at:%-d %b %H:%M}" in words_of(response)
    assert "2 of a budget of 50" in words_of(response)
    assert "sk-test-key" not in response.text


def test_unclear_messages_are_text_and_shown_for_the_stated_time(staff, ago):
    with ago(timedelta(days=8)):
        answered(text="too old", understood=False)
    answered(text="<script>alert(1)</script>", understood=False)

    page = staff.get("/monitor/").text

    assert "&lt;script&gt;alert(1)" in page
    assert "kept for 7 days" in page
    assert "too old" not in page


def test_an_idle_site_has_no_charts_and_warns_of_stopped_jobs(staff):
    response = staff.get("/monitor/")
    assert "No messages in this period." in words_of(response)
    assert "Chart of" not in response.text
    assert "Background jobs have not run yet" in words_of(response)

    jobs.beat()

    assert "Background jobs" not in words_of(staff.get("/monitor/"))


def test_queries_stay_flat(staff, ago):
    def queries_after(hours):
        for hour in hours:
            with ago(timedelta(hours=hour)):
                answered(understood=False, miss=f"cause {hour}")
                record_priming(seconds=1, prefix_tokens=9, read_tokens=9, source="read")
        return count_queries(staff, "/monitor/")

    assert queries_after([0]) == queries_after(range(1, 30))


def test_bars_stack_to_scale():
    series = [charts.Series("A", "ink", [10, 0], ""), charts.Series("B", "calm", [25, 0], "")]

    chart = charts.bars(["one", "two"], series)

    assert chart.scale == ["40", "20", "0"]
    assert [mark.path for mark in chart.marks] == [
        "M60.0 1000.0v-250.0h380.0v250.0z",
        "M60.0 750.0v-625.0h380.0v625.0z",
    ]


def test_a_line_breaks_where_nothing_was_measured():
    chart = charts.lines(list("abcd"), [charts.Series("A", "ink", [1, 2, None, 1], "")])

    assert chart.marks[0].path == "M125.0 500.0L375.0 0.0M875.0 500.0"
