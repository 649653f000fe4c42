"""Reading, changing and undoing a visitor's look."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import dropwhile, groupby
from typing import Any

from django.db import transaction

from market.accounts.models import Visitor
from market.content.queries import site_texts
from market.look import edits
from market.look.values import Look

MAX_UNDO_STEPS = 20
FIELDS = ["look", "look_history", "look_undone"]


def get_look(visitor: Visitor | None) -> Look:
    return Look.from_json(visitor.look) if visitor else Look()


def change_look(
    *,
    visitor: Visitor,
    mode: str | None = None,
    background: str | None = None,
    gradient: Sequence[str] | None = None,
    accent: str | None = None,
    text_size: str | None = None,
    texts: Mapping[str, str] | None = None,
    hide: Iterable[str] = (),
    unhide: Iterable[str] = (),
    same_step: bool = False,
) -> bool:
    """Apply all of the changes or, on LookError, none. False when the look is as it was.

    With `same_step`, one undo takes back this change together with the one before it.
    """
    with _locked(visitor):
        look = get_look(visitor)
        same_step = same_step and bool(visitor.look_history)
        if mode:
            step_start = Look.from_json(visitor.look_history[-1]) if same_step else look
            just_chosen = step_start.page_colours != look.page_colours
            look = edits.with_mode(look, mode, keep_page=just_chosen)
        if background:
            look = edits.with_background(look, background)
        if gradient:
            look = edits.with_gradient(look, gradient)
        if accent:
            look = edits.with_accent(look, accent)
        if text_size:
            look = edits.with_text_size(look, text_size)
        if texts:
            look = edits.with_texts(look, texts, usual=site_texts())
        look = edits.with_sections(look, hide=hide, unhide=unhide)
        return _store(visitor, look, same_step=same_step)


def undo_look(*, visitor: Visitor, part: str | None = None) -> bool:
    """Take back the last change, or the last change to one part, keeping what came after it."""
    with _locked(visitor):
        looks = [*map(Look.from_json, visitor.look_history), get_look(visitor)]
        earlier = _without_change(looks, part) if part else looks[:-1]
        if not earlier:
            return False
        visitor.look_undone = [*visitor.look_undone, visitor.look][-MAX_UNDO_STEPS:]
        *visitor.look_history, visitor.look = (look.to_json() for look in earlier)
        visitor.save(update_fields=FIELDS)
        return True


def redo_look(*, visitor: Visitor) -> bool:
    with _locked(visitor):
        if not visitor.look_undone:
            return False
        visitor.look_history = [*visitor.look_history, visitor.look][-MAX_UNDO_STEPS:]
        visitor.look = visitor.look_undone.pop()
        visitor.save(update_fields=FIELDS)
        return True


def reset_look(*, visitor: Visitor) -> bool:
    with _locked(visitor):
        return _store(visitor, Look())


def merge_looks(*, source: Visitor, target: Visitor, **kwargs: Any) -> None:
    """Lay what `source` chose over `target`'s look, as one step that `target` can undo."""
    with _locked(target):
        new, old = get_look(source), get_look(target)
        if new.mode:
            old = edits.with_mode(old, new.mode)
        page = new if new.page_colours else old
        merged = replace(
            old,
            background=page.background,
            gradient=page.gradient,
            accent=new.accent or old.accent,
            text_size=new.text_size or old.text_size,
            texts=old.texts | new.texts,
            hidden=old.hidden | new.hidden,
        )
        _store(target, merged)


def _without_change(looks: list[Look], part: str) -> list[Look]:
    """The history as if the part's last change had not been made, so that another goes further."""
    now = looks[-1]

    def is_changed(look: Look) -> bool:
        # To take a gradient off is not to bring back the gradient before it.
        if part == "gradient":
            return bool(look.gradient)
        return edits.with_part(now, part, of=look) == now

    if is_changed(Look()) or not is_changed(now):
        return []
    kept = list(dropwhile(is_changed, reversed(looks)))[::-1]
    before = kept[-1] if kept else Look()
    mended = (edits.with_part(look, part, of=before) for look in looks[len(kept) :])
    return [look for look, _ in groupby([*kept, *mended])]


@contextmanager
def _locked(visitor: Visitor) -> Iterator[None]:
    """Two tabs may restyle at once, and neither change may be lost."""
    with transaction.atomic():
        rows = Visitor.objects.select_for_update()
        visitor.refresh_from_db(fields=FIELDS, from_queryset=rows)
        yield


def _store(visitor: Visitor, look: Look, *, same_step: bool = False) -> bool:
    if look == get_look(visitor):
        return False
    if not same_step:
        visitor.look_history = [*visitor.look_history, visitor.look][-MAX_UNDO_STEPS:]
    visitor.look, visitor.look_undone = look.to_json(), []
    visitor.save(update_fields=FIELDS)
    return True
