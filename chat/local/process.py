"""The model process: loads the model, keeps it primed and answers the web workers."""

import logging
import threading
import time
from dataclasses import asdict
from typing import NoReturn

from django.conf import settings
from django.db import DatabaseError, connection

from chat.local import wire
from chat.local.backend import Backend, BackendError
from chat.local.cores import usable_cores
from chat.local.files import DEFAULT_MODEL, adapter_file, model_file
from chat.local.primer import POLL_SECONDS, Primer

logger = logging.getLogger(__name__)
LONGEST_RETRY_SECONDS = 60


class ModelProcess:
    def __init__(self) -> None:
        self._backend: Backend | None = None
        self._primer: Primer | None = None
        self._error = ""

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
                self._error, pause = str(error), min(4 * pause, LONGEST_RETRY_SECONDS)
                connection.close()
            time.sleep(pause)

    def respond(self, request: wire.Json) -> wire.Json:
        primed = self._primer.primed if self._primer else None
        if request["ask"] == "status":
            return {
                "loaded": self._backend is not None,
                "error": self._error,
                "catalog": primed[0] if primed else None,
                "prefix": asdict(primed[1]) if primed else None,
            }
        if not (self._backend and primed):
            return {"error": self._error or "The local model is still loading."}
        try:
            answer = self._backend.complete(request["user"], request["message"], request["seconds"])
        except BackendError as error:
            logger.warning("A message was left to keyword search: %s", error)
            return {"error": str(error)}
        return {"completion": asdict(answer)}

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


def load_backend() -> Backend:
    if settings.PARLEY_LOCAL_URL:
        from chat.local.remote import RemoteBackend

        url, timeout = settings.PARLEY_LOCAL_URL, settings.PARLEY_CHAT_TIMEOUT
        return RemoteBackend(url, settings.PARLEY_LOCAL_MODEL, timeout)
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
