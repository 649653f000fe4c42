"""The staging site, and what the suites promise about their data, their skips and failures."""

import os
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from chat.hosted.mock import MockHosted
from e2e.site import MANAGE, Site
from e2e.support.accounts import Accounts
from e2e.support.deployment import Deployment
from e2e.support.goods import brand, start_brands
from e2e.support.mock import Mock
from parley.data_dir import DATABASE
from parley.environment import SettingError
from parley.staging.environment import KEY, staging_environment

MOCK = "http://127.0.0.1:9/v1"
WITHOUT_MODEL = {"PARLEY_LOCAL_MODEL": "off", "PARLEY_WORKERS": "1"}
ONE_SEARCH = "e2e/language/test_requests.py::test_a_budget_that_nothing_meets_gives_a_plain_no"
ONE_JOURNEY = "e2e/theme/test_look.py::test_light_mode_overrides_a_dark_device"
ONE_PAGE = "e2e/browser/test_content_security.py::test_inline_script_and_style_do_nothing"
ONE_WITH_MOCK = "e2e/routing/test_routing.py::test_one_refused_message_parks_nothing"


def environment(real, **flags):
    return staging_environment(
        real, **{"data_dir": None, "public_url": None} | flags, mock_url=MOCK
    )


def test_staging_shares_only_models_and_formats_with_the_real_site(tmp_path):
    secrets = {
        "DATABASE_URL": "postgres://shop@db/real",
        "PARLEY_EMAIL_URL": "smtp://mail.example.com",
        "PARLEY_HOSTED_KEY": "sk-real",
        "PARLEY_PUBLIC_URL": "https://shop.example.com",
        "PARLEY_SECRET_KEY": "s" * 50,
        "PARLEY_ADDED_LATER": "anything",
    }
    kept = {"PARLEY_LOCAL_MODEL": "off", "PARLEY_CURRENCY": "EUR", "HOME": "/home/parley"}
    staging = environment(secrets | kept | {"PARLEY_DATA_DIR": f"{tmp_path}/data/"})
    assert not set(staging.values()) & set(secrets.values())
    assert staging.items() >= kept.items()
    assert staging["PARLEY_DATA_DIR"] == f"{tmp_path}/data-staging"


def test_staging_refuses_the_real_store_under_any_name(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "data")
    with pytest.raises(SettingError, match="is the real store"):
        environment({"PARLEY_DATA_DIR": f"{tmp_path}/data"}, data_dir=f"{tmp_path}/link")


def test_a_real_site_has_no_staging_routes(client, db):
    assert client.get("/staging/mock").status_code == 404
    assert client.post("/staging/resume").status_code == 404


@pytest.fixture(scope="module")
def site():
    with Site(WITHOUT_MODEL | {"DATABASE_URL": "postgres://unused/real"}, staging=True) as site:
        yield site


@pytest.fixture
def deployment(site):
    with closing(Deployment(site.url)) as deployment:
        yield deployment


def rows(site, query):
    with closing(sqlite3.connect(site.data_dir / DATABASE, timeout=60)) as store:
        return store.execute(query).fetchall()


def members(site):
    return rows(site, "SELECT username FROM auth_user WHERE username LIKE 'e2e-%'")


def run_suites(url, folder, *checks, **variables):
    ours = ("REQUIRE_", "PYTEST_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    flags = ["--base-url", url, f"--output={folder}/kept", "-o", f"cache_dir={folder}/cache"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", *checks, *flags, f"--basetemp={folder}/temporary"],
        cwd=MANAGE.parent,
        env=env | variables,
        capture_output=True,
        text=True,
    )


def test_it_starts_parked_on_a_store_of_its_own_and_says_how_to_check_it(site):
    assert site.status()["hosted"]["state"] == "parked"
    assert f"./run test e2e --base-url {site.url}\n" in site.log()
    assert (site.data_dir / DATABASE).exists()
    assert not (site.data_dir.parent / "unused").exists()


def test_a_web_page_cannot_drive_the_mock(deployment):
    for path in ("/staging/mock", "/staging/resume"):
        origin = {"Origin": "https://elsewhere.example"}
        response = deployment.anyone.request("POST", path, json={"quota": 5}, headers=origin)
        assert response.status_code == 403
    assert Mock(deployment).state()["quota"] == 0


def test_a_key_that_the_service_echoes_is_not_shown_logged_or_stored(site, deployment):
    mock = Mock(deployment)
    for fault in ("bad-key", "key-in-error", "key-in-reply"):
        mock.serve(fault=fault)
        answer = site.say("any tents?")
        assert answer["tier"] == "keyword"
        assert KEY not in f"{answer} {site.status()}"
        assert not any(
            KEY.encode() in each.read_bytes() for each in site.data_dir.glob("*.sqlite3*")
        )
    mock.park()
    assert "[key]" in site.log() and KEY not in site.log()


def test_the_next_run_removes_what_a_killed_one_left_but_not_a_running_ones(
    site, deployment, tmp_path
):
    for_sale = site.get("/api/v1/listings")["count"]
    killed = Accounts(deployment, tmp_path)
    seller, buyer = killed.sign_up("seller"), killed.sign_up("buyer")
    killed.reserve("never-made")
    for title in ("Ordered stool", "Unsold stool"):
        listing = seller.post("/listings", {"title": title, "price": 9, "publish": True})
    order = buyer.press(f"{listing['url']}checkout/", "Confirm order")
    for label in ("Accept order", "Mark handed over"):
        seller.press(order.path, label)

    later = Accounts(deployment, tmp_path)
    later.remove_leftovers()
    assert len(members(site)) == 2
    killed._running.release()
    later.remove_leftovers()
    later.remove_own()
    assert members(site) == []
    assert site.get("/api/v1/listings")["count"] == for_sale
    assert list(tmp_path.iterdir()) == []


@pytest.fixture(scope="module")
def failed(site, tmp_path_factory):
    """A run's output and its folder."""
    folder = tmp_path_factory.mktemp("failed")
    run = run_suites(site.url, folder, ONE_SEARCH, ONE_JOURNEY, REQUIRE_LLM="1")
    assert run.returncode == 1 and "2 failed" in run.stdout, run.stdout
    return run.stdout, folder


def test_require_llm_fails_what_keyword_search_answered_and_leaves_evidence(site, failed):
    output, folder = failed
    assert "Keyword search answered, not a model. REQUIRE_LLM is set." in output
    (search,), (journey,) = (folder.glob(f"kept/e2e-{name}*") for name in ("language", "theme"))
    assert '"tier": "keyword"' in (search / "http.txt").read_text()
    assert next(journey.glob("*.png")).read_bytes().startswith(b"\x89PNG")
    assert zipfile.is_zipfile(next(journey.glob("trace*.zip")))
    assert members(site) == []


def test_a_failure_names_the_seed_that_repeats_its_brands(site, failed, tmp_path):
    def maker_in(folder):
        (journal,) = folder.glob("kept/e2e-language*/http.txt")
        return re.search(r'"(\w+) telescope"', journal.read_text())[1]

    def maker_for(seed):
        start_brands(seed, "maker")
        return brand().lower()

    output, folder = failed
    seed = int(re.search(r"--seed (\d+)", output)[1])
    run_suites(site.url, tmp_path, ONE_SEARCH, f"--seed={seed}", REQUIRE_LLM="1")
    assert maker_in(tmp_path) == maker_in(folder) == maker_for(seed) != maker_for(seed + 1)


def test_checks_say_why_they_cannot_run_on_a_site_without_a_model_or_a_mock(tmp_path):
    with Site(WITHOUT_MODEL, demo=False) as plain:
        run = run_suites(plain.url, tmp_path, ONE_SEARCH, ONE_JOURNEY, ONE_WITH_MOCK)
        assert run.returncode == 0 and "1 passed, 2 skipped" in run.stdout, run.stdout
        assert "1 not run: Keyword search answered, not a model." in run.stdout
        assert "1 not run: This check drives the hosted mock" in run.stdout
        assert "replies: 1 keyword" in run.stdout
        assert plain.get("/api/v1/listings")["count"] == 0
        run = run_suites(plain.url, tmp_path, ONE_WITH_MOCK, REQUIRE_MOCK="1")
        assert run.returncode == 1 and "REQUIRE_MOCK is set." in run.stdout


def test_one_run_can_hold_the_other_browser_tests_and_then_suites_on_their_own_site(tmp_path):
    (other := tmp_path / "test_other.py").write_text("def test(page): page.goto('about:blank')")
    # On one core its model takes one thread, which other tests cannot stall.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    try:
        run = run_suites("", tmp_path, other, ONE_PAGE, "-c", "pyproject.toml")
    finally:
        os.sched_setaffinity(0, cores)
    assert run.returncode == 0 and "2 passed" in run.stdout, run.stdout


@pytest.mark.parametrize(
    ("ending", "cause"), [("/browse/", "with no path"), ("", "No Parley answers at")]
)
def test_a_wrong_url_ends_the_run_in_one_sentence(tmp_path, ending, cause):
    with MockHosted() as other_server:
        run = run_suites(other_server.url.removesuffix("/v1") + ending, tmp_path, ONE_SEARCH)
    assert run.returncode and cause in run.stdout
    assert "Traceback" not in run.stdout
