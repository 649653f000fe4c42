"""Idempotency-Key: a write that is sent again gets its first reply, and is not done again."""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from market.api.errors import ApiError, bad_parameter
from market.api.models import MAX_KEY, Receipt, Token

HEADER = "Idempotency-Key"
KEY_PATTERN = f"^[!-~]{{1,{MAX_KEY}}}$"
KEPT = timedelta(hours=24)


def write_once(
    request: HttpRequest, token: Token, write: Callable[[], HttpResponse]
) -> HttpResponse:
    """The receipt commits with the write or not at all, so a refusal leaves its key free."""
    key = request.headers.get(HEADER)
    if key is not None and not re.fullmatch(KEY_PATTERN, key):
        raise bad_parameter(HEADER, f"It must be 1 to {MAX_KEY} ASCII characters, without spaces.")
    # Read before the transaction, so that a slow sender holds no lock.
    digest = _digest(request)
    with transaction.atomic():
        receipt = None
        if key:
            # A twin in flight makes this wait at the unique index, and then find its receipt.
            receipt, is_new = Receipt.objects.get_or_create(
                token=token, key=key, defaults={"request_digest": digest}
            )
            if not is_new:
                return _replay(receipt, digest)
        response = write()
        if response.status_code >= 400:
            transaction.set_rollback(True)
        elif receipt:
            receipt.status, receipt.body = response.status_code, response.content.decode()
            receipt.save(update_fields=("status", "body"))
        return response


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


def _digest(request: HttpRequest) -> str:
    body = request.body
    # A client that builds the body again may order or space it differently.
    with suppress(ValueError, RecursionError):
        body = json.dumps(json.loads(body), sort_keys=True).encode()
    return hashlib.sha256(f"{request.method} {request.path}\n".encode() + body).hexdigest()
