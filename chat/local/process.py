"""The model process: loads the model, keeps it primed and answers the web workers."""

import logging
import os
import threading
import time
from dataclasses import asdict, replace
from typing import NoReturn

from django.conf import settings
from django.db import DatabaseError, connection

from chat.local import wire
from chat.local.backend import Backend, BackendError, Completion, Sender
from chat.local.cores import usable_cores
from chat.local.files import DEFAULT_MODEL, adapter_file, model_file
from chat.local.primer import POLL_SECONDS, Primer
from chat.local.waiting import MAX_WAITING, SEATS

logger = logging.getLogger(__name__)
LONGEST_RETRY_SECONDS = 60
LONGEST_RECHECK_SECONDS = 5
_TEMPLATE_TOKENS = 32


class ModelProcess:
    def __init__(self) -> None:
        self._backend: Backend | None = None
        self._primer: Primer | None = None
        self._error = ""
        self._unanswered: set[Sender] = set()

    def run(self) -> NoReturn:
        server = wire.listen(wire.socket_path(settings.PARLEY_DATA_DIR), self.respond)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        pause = POLL_SECONDS
        while True:
            try:
                self._keep_warm()
                self._error, pause = "", POLL_SECONDS
            except (BackendError, DatabaseError, OSError) as error:
                if str(error) != self._error:
                    logger.error("The local model is not ready, and will be retried: %s", error)
                longest = LONGEST_RECHECK_SECONDS if self._backend else LONGEST_RETRY_SECONDS
                self._error, pause = str(error), min(4 * pause, longest)
                connection.close()
            time.sleep(pause)

    def respond(self, request: wire.Json, gone: wire.Gone) -> wire.Json:
        primed = self._primer.primed if self._primer else None
        if request["ask"] == "status":
            active = min(count := len(self._unanswered), SEATS)
            stuck = self._backend is not None and self._backend.is_stuck()
            return {
                "loaded": self._backend is not None,
                "stuck": stuck,
                "error": "The model has stopped in the middle of its work."
                if stuck
                else self._error,
                "catalog": primed[0] if primed else None,
                "prefix": asdict(primed[1]) if primed else None,
                "queue": {"active": active, "waiting": count - active, "capacity": MAX_WAITING},
            }
        if not (self._backend and primed):
            if self._error:
                return {"error": self._error, "cause": "error"}
            return {"error": "The local model is still loading.", "cause": "loading"}
        user, sender = request["user"], Sender(**request["sender"], gone=gone)
        self._unanswered.add(sender)
        try:
            done = self._backend.complete(user, request["message"], request["seconds"], sender)
        except BackendError as error:
            if error.cause not in ("busy", "left"):
                logger.warning("A message was left to keyword search: %s", error)
            return {"error": str(error), "cause": error.cause}
        finally:
            self._unanswered.discard(sender)
        return {
            "completion": asdict(replace(done, miss="evicted") if _missed(done, user) else done)
        }

    def _keep_warm(self) -> None:
        if self._primer is None:
            self._backend = load_backend()
            self._primer = Primer(self._backend)
        first = self._primer.primed is None
        self._primer.poll()
        if first and self._primer.primed:
            logger.info(
                "The local model is ready (%d tokens cached).", self._primer.primed[1].tokens
            )


def _missed(done: Completion, user_message: str) -> bool:
    """Whether more was read than the visitor's own part can hold, at a token for every byte."""
    if done.prompt_tokens is None or done.cached_tokens is None:
        return False
    return done.prompt_tokens - done.cached_tokens > len(user_message.encode()) + _TEMPLATE_TOKENS


def load_backend() -> Backend:
    if settings.PARLEY_LOCAL_URL:
        from chat.local.remote import RemoteBackend

        url, timeout = settings.PARLEY_LOCAL_URL, settings.PARLEY_CHAT_TIMEOUT
        return RemoteBackend(url, settings.PARLEY_LOCAL_MODEL, timeout)
    # By default a thread that waits for another spins for milliseconds, on the core that the other
    # needs whenever the web workers are busy too.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    try:
        from chat.local.engine import Engine
    except (ImportError, RuntimeError) as error:
        raise BackendError(f"llama-cpp-python cannot be loaded ({error}).") from error
    name = settings.PARLEY_LOCAL_MODEL or DEFAULT_MODEL
    return Engine(
        model_file(name, settings.PARLEY_MODEL_DIR, settings.PARLEY_LOCAL_QUANT, logger.info),
        adapter_file(name, settings.PARLEY_LOCAL_ADAPTER),
        threads=settings.PARLEY_LOCAL_THREADS or usable_cores(),
        snapshots=settings.PARLEY_DATA_DIR,
    )
