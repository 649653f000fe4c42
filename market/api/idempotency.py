"""Idempotency-Key: a write that is sent again gets its first reply, and is not done again."""

import hashlib
import json
import re
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from market.api.errors import ApiError, bad_parameter
from market.api.models import MAX_KEY, Receipt, Token

HEADER = "Idempotency-Key"
KEY_PATTERN = f"^[!-~]{{1,{MAX_KEY}}}$"
KEPT = timedelta(hours=24)

Write = Callable[[], HttpResponse]
Once = Callable[[HttpRequest, Token, Write], HttpResponse]


def write_once(request: HttpRequest, token: Token, write: Write) -> HttpResponse:
    """The receipt commits with the write or not at all, so a refusal leaves its key free."""
    if (key := _key(request)) is None:
        return write()  # The service's own transaction holds the lock less long.
    # Read before the transaction, so that a slow sender holds no lock.
    digest = _digest(request, _json_body(request))
    with transaction.atomic():
        # A twin in flight makes this wait at the unique index, and then find its receipt.
        receipt, is_new = Receipt.objects.get_or_create(
            token=token, key=key, defaults={"request_digest": digest}
        )
        if not is_new:
            return _replay(receipt, digest)
        response = write()
        if response.status_code >= 400:
            transaction.set_rollback(True)
        else:
            receipt.status, receipt.body = response.status_code, response.text
            receipt.save(update_fields=("status", "body"))
        return response


def upload_once(request: HttpRequest, token: Token, write: Write) -> HttpResponse:
    """Outside a transaction, because reading a picture is slow and a refused one counts too.

    So twins in flight may both be stored. They get one reply, and the other photo is abandoned.
    """
    if (key := _key(request)) is None:
        return write()
    digest = _digest(request, _file_digests(request))
    if receipt := Receipt.objects.filter(token=token, key=key).first():
        return _replay(receipt, digest)
    response = write()
    if response.status_code >= 400:
        return response
    reply = {"request_digest": digest, "status": response.status_code, "body": response.text}
    receipt, is_new = Receipt.objects.get_or_create(token=token, key=key, defaults=reply)
    return response if is_new else _replay(receipt, digest)


def forget_old_receipts() -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def _replay(receipt: Receipt, digest: str) -> HttpResponse:
    if receipt.request_digest != digest:
        sentence = f"This {HEADER} was used for a different request. Use a new one."
        raise ApiError(422, sentence, parameter=HEADER)
    return HttpResponse(
        receipt.body,
        content_type="application/json; charset=utf-8",
        status=receipt.status,
        headers={"Idempotent-Replayed": "true"},
    )


def _key(request: HttpRequest) -> str | None:
    key = request.headers.get(HEADER)
    if key is not None and not re.fullmatch(KEY_PATTERN, key):
        raise bad_parameter(HEADER, f"It must be 1 to {MAX_KEY} ASCII characters, without spaces.")
    return key


def _digest(request: HttpRequest, content: bytes) -> str:
    return hashlib.sha256(f"{request.method} {request.path}\n".encode() + content).hexdigest()


def _json_body(request: HttpRequest) -> bytes:
    """A client that builds the body again may order or space it differently."""
    try:
        return json.dumps(json.loads(request.body), sort_keys=True).encode()
    except (ValueError, RecursionError):
        return request.body


def _file_digests(request: HttpRequest) -> bytes:
    """Not the body's, whose parts a client divides by a new boundary each time."""
    digests = []
    for _, files in request.FILES.lists():
        for file in files:
            digests.append(hashlib.file_digest(file, "sha256").digest())
            file.seek(0)
    return b"".join(digests)
