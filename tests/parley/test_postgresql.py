from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from e2e.site import Site
from tests.parley.shopper import Shopper

pytestmark = pytest.mark.postgresql


def found(site, query):
    return [card["title"] for card in site.get(f"/api/v1/listings?q={query}")["results"]]


def test_two_hosts_serve_one_store(new_database, new_site, tmp_path):
    shared = new_database() | {"PARLEY_SECRET_KEY": "0123456789" * 5}
    hosts = first, second = [new_site(shared, demo=True) for _ in range(2)]
    for host in hosts:
        host.data_dir.mkdir()
        (host.data_dir / "photos").symlink_to(tmp_path)
    with ThreadPoolExecutor() as pool:
        list(pool.map(Site.start, hosts))
    for once in ("Setting up the database", "Loading the demo"):
        assert (first.log() + second.log()).count(once) == 1

    seller, buyer = Shopper(first.url), Shopper(second.url)
    listing = seller.sell("Zoetrope")
    assert buyer.photos(listing) == seller.photos(listing) != {}
    assert found(second, "zoetrope") == ["Zoetrope"]
    conversation = first.say("zoetrope")["conversation"]
    assert second.say("zoetrope", conversation)["conversation"] == conversation
    order = buyer.buy(listing)
    assert found(first, "zoetrope") == []

    first.kill()
    seller.url = second.url
    assert "Zoetrope" in seller.get(order).text
    assert "Traceback" not in first.log() + second.log()


def test_a_site_outlives_its_connections(new_database, new_site):
    site = new_site(settings := new_database())
    site.start()
    seller = Shopper(site.url)
    seller.sell("Brass lamp")
    with psycopg.connect(settings["DATABASE_URL"]) as database:
        ended = database.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid != pg_backend_pid()"
        )
        assert ended.fetchall()
    for _ in range(5):
        assert found(site, "lamp") == ["Brass lamp"]


def test_a_store_moves_from_sqlite(new_database, new_site, tmp_path):
    old, rows = new_site(), tmp_path / "rows.jsonl"
    old.start()
    seller, buyer = Shopper(old.url), Shopper(old.url)
    lamp, order = seller.sell("Brass lamp"), buyer.buy(seller.sell("Oak desk"))
    old.stop()
    left_out = ("-e", "contenttypes", "-e", "auth.permission")
    old.manage("dumpdata", "--natural-foreign", *left_out, "--format", "jsonl", "-o", rows)
    old.env |= new_database()
    old.manage("loaddata", rows)
    old.start()
    assert seller.photos(lamp)
    assert "Oak desk" in buyer.get(order).text
    seller.sell("Floor lamp")
    assert sorted(found(old, "lamp")) == ["Brass lamp", "Floor lamp"]


@pytest.mark.parametrize("encoding", ["UTF8", "SQL_ASCII"])
def test_a_database_that_knows_only_ascii_is_refused(new_database, new_site, encoding):
    options = f"TEMPLATE template0 ENCODING {encoding} LOCALE_PROVIDER libc LOCALE 'C'"
    result = new_site(new_database(options)).manage("clearsessions", check=False)
    (sentence,) = result.stderr.splitlines()
    assert "C.UTF-8" in sentence
