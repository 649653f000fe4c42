from django.core.cache import cache
from django.db import connection


def test_the_cache_is_shared_through_the_database(db):
    cache.set("attempts", 3)
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM parley_cache")
        assert cursor.fetchone() == (1,)
