"""Row locks. To rule out deadlock: a user before any listing, and listings in order of id."""

from django.contrib.auth.models import User


def locked_user(user: User) -> User:
    """The account as it is now. Whatever else locks it waits for this transaction to end."""
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)
