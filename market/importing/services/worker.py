"""Reads and saves uploaded files in the background, and takes up what a restart left."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db.models import F
from django.utils import timezone

from market.core.errors import Refused
from market.importing.limits import allowance_of
from market.importing.models import Import
from market.importing.parsing.attributes import importable_schema
from market.importing.parsing.table import Table, read_table
from market.importing.report import Report, summarise
from market.importing.services.albums import Album, open_album
from market.importing.services.importer import Plan, carry_out, plan_import, rehearse
from market.importing.services.previews import preview_of, sample_of
from market.importing.services.uploads import close_import

State = Import.State

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 5
GAVE_UP = "The site could not finish this file. Upload it again, or in smaller parts."


class Superseded(Exception):
    """The seller stopped the import, or another worker has got further with it."""


def check_next() -> bool:
    return _work_on_next(State.CHECKING, _check)


def run_next() -> bool:
    return _work_on_next(State.RUNNING, _run)


def _work_on_next(state: str, work: Callable[[Import, Table, Album | None], None]) -> bool:
    now = timezone.now()
    due = Import.objects.filter(state=state, leased_until__lte=now)
    if (upload := due.select_related("seller").order_by("leased_until").first()) is None:
        return False
    if not due.filter(pk=upload.pk).update(leased_until=now + LEASE, attempts=F("attempts") + 1):
        return True
    try:
        if upload.attempts >= MAX_ATTEMPTS:
            raise Refused(GAVE_UP)
        with open_album(Path(upload.photos.path) if upload.photos else None) as album:
            columns = dict(upload.choices)
            header_row = columns.pop("header_row", None)
            schema = importable_schema(allowance_of(upload.seller))
            table = read_table(Path(upload.file.path), columns, header_row, schema)
            work(upload, table, album)
    except Refused as refusal:
        if state == State.CHECKING:
            Import.objects.filter(pk=upload.pk, state=state).update(summary={}, total=0)
        close_import(upload=upload, source=state, problem=str(refusal))
    except Superseded:
        pass
    return True


def _plan(upload: Import, table: Table, album: Album | None) -> Plan:
    seller = upload.seller
    return plan_import(table=table, seller=seller, album=album, allowance=allowance_of(seller))


def _check(upload: Import, table: Table, album: Album | None) -> None:
    preview = preview_of(table)
    found: dict[str, Any] = {"summary": {}, "total": 0, "problem": ""}
    try:
        plan = _plan(upload, table, album)
    except Refused as refusal:
        found["problem"] = str(refusal)
    else:
        rehearsal = rehearse(plan)
        preview["sample"] = sample_of(plan, rehearsal)
        preview["changes_not_shown"] = rehearsal.changed - len(rehearsal.replaced)
        found.update(summary=summarise(rehearsal), total=len(plan.items))
    unchanged = Import.objects.filter(pk=upload.pk, state=State.CHECKING, choices=upload.choices)
    unchanged.update(state=State.PREVIEW, preview=preview, **found)


def _run(upload: Import, table: Table, album: Album | None) -> None:
    plan = _plan(upload, table, album)
    upload.summary = upload.summary or summarise(plan.report)

    def progress(done: int, batch: Report) -> None:
        summary = summarise(batch, upload.summary)
        mine = Import.objects.filter(pk=upload.pk, state=State.RUNNING, done=upload.done)
        lease = timezone.now() + LEASE
        if not mine.update(done=done, summary=summary, leased_until=lease, attempts=0):
            raise Superseded
        upload.done, upload.summary = done, summary

    carry_out(plan=plan, progress=progress, done=upload.done)
    close_import(upload=upload, source=State.RUNNING)
