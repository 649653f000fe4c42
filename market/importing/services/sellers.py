"""Whom an import is for."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from market.accounts.queries import stored_username
from market.core.database import locked_user
from market.core.errors import Refused


def check_active(seller: User) -> None:
    if not seller.is_active:
        raise Refused("That seller is banned or deleted, so nothing can be imported for them.")


def lock_active_seller(seller: User) -> None:
    """A ban takes the same lock, so it hides every listing that an import has made."""
    check_active(locked_user(seller))


def find_seller(name: str) -> User | None:
    return User.objects.filter(username=stored_username(name)).first()


def known_or_new_seller(name: str) -> User:
    """A new one is not saved, so that a dry run or a refused file leaves nobody behind."""
    if known := find_seller(name):
        return known
    seller = User(username=User.normalize_username(name))
    seller.set_unusable_password()
    try:
        seller.clean_fields()
    except ValidationError:
        raise Refused(
            "The seller's name must be a username: up to 150 letters, digits and @.+-_ only."
        ) from None
    return seller
