"""What a service checks first: that the person who is acting may do so."""

from django.contrib.auth.models import User

from market.core.errors import Refused


def check_actor(actor: User, *, owner: int | None = None, permission: str = "") -> None:
    """Lets through the `owner`, by id, and whoever has the admin's `permission`.

    A page answers 404 before it comes to this, so that a stranger learns nothing.
    """
    if actor.pk != owner and not (permission and actor.has_perm(permission)):
        raise Refused("You are not allowed to do that.")
