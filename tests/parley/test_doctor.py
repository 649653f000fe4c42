"""The real command, on set-ups that are really broken."""

import os
import socket
import sqlite3
from contextlib import closing

import pytest

from e2e.site import Site


def doctor(site, *, healthy=False):
    result = site.manage("doctor", check=False)
    assert (result.returncode, result.stderr) == (0 if healthy else 1, ""), result.stdout
    assert "The check stopped" not in result.stdout
    return result.stdout


def execute(site, statement):
    with closing(sqlite3.connect(site.data_dir / "parley.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


def test_before_the_first_run_nothing_is_a_fault_and_nothing_is_created(new_site):
    site = new_site()

    said = doctor(site, healthy=True)

    assert f"{site.data_dir} does not exist" in said
    assert not site.data_dir.exists()


def test_every_bad_setting_is_named_at_once(new_site):
    site = new_site(
        {"PARLEY_WORKERS": "many", "PARLEY_HOSTED_KEY": "top secret", "PARLEY_CURENCY": "EUR"}
    )

    said = doctor(site)

    assert "PARLEY_WORKERS must be a whole number" in said
    assert "PARLEY_HOSTED_KEY must be ASCII" in said
    assert "Did you mean PARLEY_CURRENCY?" in said
    assert "top secret" not in said


def test_an_unreachable_database_does_not_stop_the_other_checks(new_site):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"postgres://shop:hunter2@127.0.0.1:{unanswered.getsockname()[1]}/shop"
        said = doctor(new_site({"DATABASE_URL": url, "PARLEY_PUBLIC_URL": "https://localhost"}))

    assert "Start PostgreSQL" in said
    assert "Set PARLEY_TRUSTED_PROXIES=1" in said
    assert "2 faults" in said
    assert "hunter2" not in said


def test_a_store_that_is_served_then_behind_then_damaged():
    with Site({"PARLEY_LOCAL_MODEL": "off", "PARLEY_WORKERS": "1"}, demo=False) as site:
        site.env["PARLEY_PUBLIC_URL"] = site.url
        site.wait_until(lambda: execute(site, "SELECT * FROM monitor_heartbeat"), "jobs")
        said = doctor(site, healthy=True)
        assert "Jobs last ran" in said and f"The site answers at {site.url}" in said
        site.stop()

        execute(site, "DELETE FROM django_migrations WHERE app = 'monitor'")
        assert "lacks 1 migration (monitor)" in doctor(site)

        with (site.data_dir / "parley.sqlite3").open("r+b") as file:
            file.seek(-3 * 4096, os.SEEK_END)
            file.write(b"\xff" * 4096)
        assert "bring back a backup" in doctor(site)


@pytest.mark.parametrize("name", ["secret_key", "parley.sqlite3"])
def test_a_spoilt_file_in_the_data_folder_is_named(new_site, name):
    site = new_site()
    site.data_dir.mkdir()
    (site.data_dir / name).write_text(" " * 200)

    assert str(site.data_dir / name) in doctor(site).partition("FAULT")[2]
