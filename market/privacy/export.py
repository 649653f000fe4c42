"""All that the site holds about a person, as a zip of JSON files and photos."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from market.privacy.holdings import all_holdings


def archive_response(user: User) -> StreamingHttpResponse:
    name = f"account-{user.pk}-{timezone.localdate()}.zip"
    response = StreamingHttpResponse(_zipped(_members(user)), content_type="application/zip")
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    add_never_cache_headers(response)
    return response


def _members(user: User) -> Iterator[tuple[str, bytes]]:
    tables: dict[str, list[dict[str, Any]]] = defaultdict(list)
    photos: list[str] = []
    for holding in all_holdings():
        if not holding.export:
            continue
        readable = holding.rows_of(user).filter(holding.shown or Q())
        rows = list(readable.order_by("pk").values(*holding.fields))
        for row in rows:
            for field in holding.files:
                photos.append(row[field])
                row[field] = f"photos/{row[field]}"
        tables[holding.export] += [_plainly_named(row) for row in rows]
    for name, rows in sorted(tables.items()):
        text = json.dumps(rows, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
        yield f"{name}.json", text.encode(errors="replace")
    for name in dict.fromkeys(photos):
        try:
            with default_storage.open(name) as photo:
                yield f"photos/{name}", photo.read()
        except FileNotFoundError:
            continue  # Its listing was edited while the archive was being sent.


def _plainly_named(row: dict[str, Any]) -> dict[str, Any]:
    """`listing__seller__username` becomes `listing_seller`."""
    return {key.removesuffix("__username").replace("__", "_"): value for key, value in row.items()}


class _Pipe(io.BytesIO):
    """Cannot be rewound, which makes ZipFile write in one pass."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _zipped(members: Iterator[tuple[str, bytes]]) -> Iterator[bytes]:
    """A shop's photos can run to gigabytes, so only one is in memory at a time."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members:
            archive.writestr(name, content)
            yield pipe.drain()
    yield pipe.drain()
