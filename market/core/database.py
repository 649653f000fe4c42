"""Locks and commits. Against deadlock: a user before any listing, and listings in order of id."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import connection, transaction

MAX_ID = 2**63 - 1


@contextmanager
def lossy_transaction() -> Iterator[None]:
    """For writes that a power cut may lose, such as counts.

    Its commit does not wait for the disk, which would take ten times as long as the write.
    """
    with connection.cursor() as cursor:
        if connection.in_atomic_block:
            with transaction.atomic():
                yield
        elif connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET LOCAL synchronous_commit = off")
                yield
        else:
            cursor.execute("PRAGMA synchronous")
            usual = cursor.fetchone()[0]
            try:
                cursor.execute("PRAGMA synchronous = NORMAL")
                yield
            finally:
                cursor.execute(f"PRAGMA synchronous = {usual}")


def locked_user(user: User) -> User:
    """The account as it is now. Whatever else locks it waits for this transaction to end."""
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)
