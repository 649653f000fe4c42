"""Who is asking: one Visitor per browser session, kept through signing in."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest

from market.accounts.models import Visitor
from market.places.gazetteer import Place

SESSION_KEY = "visitor"

visitors_merging = Signal()
"""Sent with `source` and `target` on signing in, before `source` is deleted."""


def new_visitor() -> Visitor:
    return Visitor.objects.create()


def existing_visitor(request: HttpRequest) -> Visitor | None:
    """Writes nothing, so that reading pages leaves no rows behind."""
    if request.user.is_authenticated:
        return Visitor.objects.filter(user=request.user).first()
    return _anonymous_visitor(request)


def current_visitor(request: HttpRequest) -> Visitor:
    if request.user.is_authenticated:
        return Visitor.objects.get_or_create(user=request.user)[0]
    visitor = _anonymous_visitor(request)
    if visitor is None:
        visitor = new_visitor()
        request.session[SESSION_KEY] = visitor.pk
    return visitor


def keep_visitor(*, request: HttpRequest, user: User, **kwargs: Any) -> None:
    """On signing in, give the account everything that was done before it."""
    anonymous = _anonymous_visitor(request)
    if anonymous is None:
        return
    with transaction.atomic():
        known = Visitor.objects.filter(user=user).first()
        if known is None:
            anonymous.user = user
            anonymous.save(update_fields=["user"])
        else:
            _merge(source=anonymous, target=known)
    del request.session[SESSION_KEY]


def _anonymous_visitor(request: HttpRequest) -> Visitor | None:
    pk = request.session.get(SESSION_KEY)
    return Visitor.objects.filter(pk=pk, user=None).first() if pk else None


def _merge(*, source: Visitor, target: Visitor) -> None:
    visitors_merging.send(Visitor, source=source, target=target)
    if source.place:
        target.place = source.place
        target.save(update_fields=["place"])
    # Found through the model, because this app may not import the apps that point at it.
    for relation in Visitor._meta.related_objects:
        name = relation.field.name
        rows = relation.field.model._base_manager
        moving = rows.filter(**{name: source})
        if relation.one_to_one and moving.exists():
            rows.filter(**{name: target}).delete()
        moving.update(**{name: target})
    source.delete()


def remembered_place(visitor: Visitor | None) -> str:
    """A label that `resolve` reads, such as "Oakland, CA". Empty if they have given none."""
    return visitor.place if visitor else ""


def remember_place(*, visitor: Visitor, place: Place | None) -> None:
    """Only a town's or postcode's name is kept. None forgets it."""
    label = place.label if place else ""
    if visitor.place != label:
        visitor.place = label
        visitor.save(update_fields=["place"])
