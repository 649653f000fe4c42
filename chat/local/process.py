"""The model process: loads the model, keeps it primed and answers the web workers."""

import importlib
import logging
import os
import threading
import time
from dataclasses import asdict, replace
from pathlib import Path
from socketserver import BaseServer
from typing import NoReturn

from django.conf import settings
from django.db import DatabaseError, connection

from chat.core.disconnects import Gone
from chat.local import crashes, ipc, progress
from chat.local.backend import Backend, BackendError, Completion, Sender, Workload
from chat.local.primer import POLL_SECONDS, Primed, Primer
from chat.local.weights.files import DEFAULT_MODEL, adapter_file, check_fit, model_file

logger = logging.getLogger(__name__)
LONGEST_RETRY_SECONDS = 60
LONGEST_RECHECK_SECONDS = 5
_TEMPLATE_TOKENS = 32
_CRASHED = "The last model process died while it was loading, and this one is trying again."
_STUCK = "The model has stopped in the middle of its work."


class ModelProcess:
    def __init__(self) -> None:
        self._backend: Backend | None = None
        self._primer: Primer | None = None
        self._error = ""

    def run(self) -> NoReturn:
        self.listen()
        pause = POLL_SECONDS
        while True:
            try:
                self.keep_warm()
                pause = POLL_SECONDS
            except (BackendError, DatabaseError, OSError) as error:
                if str(error) != self._error:
                    logger.error("The local model is not ready, and will be retried: %s", error)
                longest = LONGEST_RECHECK_SECONDS if self._backend else LONGEST_RETRY_SECONDS
                self._error, pause = str(error), min(4 * pause, longest)
                connection.close()
            time.sleep(pause)

    def listen(self) -> BaseServer:
        """Starts answering, from threads of its own."""
        data_dir = settings.PARLEY_DATA_DIR
        if crashes.was_loading(data_dir):
            self._error = crashes.explanation(data_dir) or _CRASHED
        server = ipc.listen(data_dir, self.respond)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        crashes.note(data_dir, "loading")
        return server

    def respond(self, request: ipc.Json, gone: Gone) -> ipc.Json:
        if request["ask"] == "status":
            return self._status()
        sender = Sender(**request["sender"], gone=gone)
        try:
            done = self._complete(request["user"], request["message"], request["seconds"], sender)
        except BackendError as error:
            return {"error": str(error), "cause": error.cause}
        return {"completion": asdict(done)}

    def keep_warm(self) -> None:
        """One round: loads the model if need be, and primes it if that is due."""
        if self._primer is None:
            self._backend = load_backend()
            self._primer = Primer(self._backend)
        was_primed = self._primed is not None
        self._primer.poll()
        self._error = ""
        if self._primed and not was_primed:
            crashes.note(settings.PARLEY_DATA_DIR, "ready")
            logger.info("The local model is ready (%d tokens cached).", self._primed.prefix.tokens)

    @property
    def _primed(self) -> Primed | None:
        return self._primer.primed if self._primer else None

    def _status(self) -> ipc.Json:
        backend, primed = self._backend, self._primed
        stuck = backend is not None and backend.is_stuck()
        return {
            "loaded": backend is not None,
            "stuck": stuck,
            "error": _STUCK if stuck else self._error,
            "catalog": primed.catalog_digest if primed else None,
            "prefix": asdict(primed.prefix) if primed else None,
            "queue": asdict(backend.workload() if backend else Workload()),
        }

    def _complete(self, user: str, message: str, seconds: float, sender: Sender) -> Completion:
        if not (self._backend and self._primed):
            if self._error:
                raise BackendError(self._error)
            raise BackendError("The local model is still loading.", "loading")
        try:
            done = self._backend.complete(user, message, seconds, sender)
        except BackendError as error:
            if error.cause not in ("busy", "left"):
                logger.warning("A message was left to keyword search: %s", error)
            raise
        return replace(done, miss="evicted") if _missed(done, user) else done


def _missed(done: Completion, user_message: str) -> bool:
    """Whether more was read than the visitor's own part can hold, at a token for every byte."""
    if done.prompt_tokens is None or done.cached_tokens is None:
        return False
    return done.prompt_tokens - done.cached_tokens > len(user_message.encode()) + _TEMPLATE_TOKENS


def load_backend() -> Backend:
    if settings.PARLEY_LOCAL_URL:
        from chat.local.remote.backend import RemoteBackend

        url, timeout = settings.PARLEY_LOCAL_URL, settings.PARLEY_CHAT_TIMEOUT
        return RemoteBackend(
            url,
            settings.PARLEY_LOCAL_MODEL,
            timeout,
            key=settings.PARLEY_LOCAL_KEY,
            folder=settings.PARLEY_DATA_DIR,
        )
    # By default a thread that waits for another spins for milliseconds, on the core that the other
    # needs whenever the web workers are busy too.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    name = settings.PARLEY_LOCAL_MODEL or DEFAULT_MODEL
    model, adapter = _fetch(name), adapter_file(name, settings.PARLEY_LOCAL_ADAPTER)
    check_fit(model, adapter)
    _import_engine()
    from chat.local.engine.backend import Engine
    from chat.local.engine.kernels import compiled_kernels

    return Engine(
        model,
        adapter,
        threads=settings.PARLEY_LOCAL_THREADS,
        kernels=compiled_kernels(settings.PARLEY_MODEL_DIR),
        snapshots=settings.PARLEY_DATA_DIR,
    )


def _fetch(name: str) -> Path:
    data_dir, quant = settings.PARLEY_DATA_DIR, settings.PARLEY_LOCAL_QUANT

    def report(line: str) -> None:
        logger.info(line)
        progress.note(data_dir, "weights", line)

    try:
        return model_file(name, settings.PARLEY_MODEL_DIR, quant, report, _import_engine)
    finally:
        progress.finish(data_dir, "weights")


def _import_engine() -> None:
    progress.wait_for_engine(settings.PARLEY_DATA_DIR)
    importlib.invalidate_caches()  # It may have been installed since this process began.
    try:
        importlib.import_module("chat.local.engine.backend")
    except (ImportError, RuntimeError) as error:
        raise BackendError(f"llama-cpp-python cannot be loaded ({error}).") from error
