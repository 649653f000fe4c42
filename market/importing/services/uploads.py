"""What a seller does with an uploaded file. The reading and saving are `worker`'s."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from market.core.errors import Refused
from market.core.permissions import check_actor
from market.core.text import one_line
from market.importing.limits import MAX_WAITING_MEGABYTES, MEGABYTE
from market.importing.models import Import
from market.importing.parsing.columns import Choices
from market.importing.services.sellers import lock_active_seller

State = Import.State

PREVIEW_LIFE = timedelta(days=1)
RECORD_LIFE = timedelta(days=30)
KEPT_PER_SELLER = 10


def receive_file(*, seller: User, file: "File[bytes]", photos: "File[bytes] | None") -> Import:
    """It takes the place of one that the seller has not started."""
    size = file.size + (photos.size if photos else 0)
    others = Import.objects.filter(state__in=Import.OPEN).exclude(seller=seller)
    if size + (others.aggregate(sum=Sum("size"))["sum"] or 0) > MAX_WAITING_MEGABYTES * MEGABYTE:
        raise Refused("Too many files are waiting to be imported. Try again later.")
    upload = Import(seller=seller, name=one_line(file.name or "")[-120:] or "File", size=size)
    try:
        # Before the transaction, which on SQLite keeps every other writer waiting.
        upload.file.save("file", file, save=False)
        if photos:
            upload.photos.save("photos", photos, save=False)
        _take_place(upload)
    except Exception:
        delete_files(instance=upload)
        raise
    return upload


@transaction.atomic
def _take_place(upload: Import) -> None:
    lock_active_seller(upload.seller)
    own = Import.objects.filter(seller=upload.seller)
    if own.filter(state=State.RUNNING).exists():
        raise Refused("Your last import is still running. Upload the next when it is done.")
    own.filter(state__in=Import.OPEN).delete()
    older = own.order_by("-id").values_list("pk", flat=True)[KEPT_PER_SELLER - 1 :]
    own.filter(pk__in=list(older)).delete()
    upload.save()


def correct_columns(*, actor: User, upload: Import, choices: Choices) -> None:
    check_actor(actor, owner=upload.seller_id)
    _leave_preview(upload, state=State.CHECKING, choices={**upload.choices, **choices})


@transaction.atomic
def start_import(*, actor: User, upload: Import) -> None:
    check_actor(actor, owner=upload.seller_id)
    lock_active_seller(upload.seller)
    if upload.state == State.PREVIEW and not upload.can_start:
        raise Refused(upload.problem or "This file has nothing to import.")
    _leave_preview(upload, state=State.RUNNING, summary={})


def cancel_import(*, actor: User, upload: Import) -> None:
    """What a running import has saved so far stays."""
    check_actor(actor, owner=upload.seller_id)
    close_import(upload=upload, source=State.RUNNING, problem="You stopped this import.")
    Import.objects.filter(pk=upload.pk, state__in=(State.CHECKING, State.PREVIEW)).delete()


def close_import(*, upload: Import, source: str, problem: str = "") -> None:
    """Does nothing if it has left the state `source` meanwhile."""
    current = Import.objects.filter(pk=upload.pk, state=source)
    state = State.FAILED if problem else State.DONE
    if current.update(state=state, problem=problem, file="", photos="", preview={}):
        delete_files(instance=upload)


def forget_old_imports() -> None:
    now = timezone.now()
    Import.objects.filter(state=State.PREVIEW, created_at__lt=now - PREVIEW_LIFE).delete()
    Import.objects.filter(created_at__lt=now - RECORD_LIFE).delete()


def delete_files(*, instance: Import, **kwargs: Any) -> None:
    names = [file.name for file in (instance.file, instance.photos) if file.name]

    def delete() -> None:
        for name in names:
            default_storage.delete(name)

    transaction.on_commit(delete, robust=True)


def _leave_preview(upload: Import, **changes: Any) -> None:
    """A second click finds it gone from there, and changes nothing."""
    waiting = Import.objects.filter(pk=upload.pk, state=State.PREVIEW)
    waiting.update(**changes, leased_until=timezone.now(), attempts=0)
