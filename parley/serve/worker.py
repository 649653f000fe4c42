"""Gunicorn's threaded worker, changed so that a slow sender keeps nobody else waiting."""

import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote

from gunicorn import util
from gunicorn.http.body import Body, LengthReader
from gunicorn.workers.gthread import ThreadWorker

from chat.core.line import Admission, Line, admission
from market.core import disk
from parley.config import load_config

CHAT_PATHS = ("/chat/say", "/api/v1/chat")
HEADERS_SECONDS = 20
SILENCE_SECONDS = 60
IN_MEMORY_BYTES = 256 * 1024


class Worker(ThreadWorker):  # type: ignore[misc]
    """Any connection may have a thread that only receives. A request goes to one of the few that
    run Django, and keep a database connection, once all of it has arrived."""

    def get_thread_pool(self) -> ThreadPoolExecutor:
        self._django = ThreadPoolExecutor(self.cfg.threads, "django")
        self._line = Line(self.cfg.threads, load_config().chat_timeout)
        self._headers_due: dict[Any, float] = {}
        return ThreadPoolExecutor(self.cfg.worker_connections, "receiving")

    def handle(self, conn: Any) -> Any:
        self._headers_due[conn] = time.monotonic() + HEADERS_SECONDS
        try:
            return super().handle(conn)
        finally:
            self._headers_due.pop(conn, None)

    def murder_pending(self) -> None:
        """The main thread calls this every second. Gunicorn would wait for headers for ever."""
        super().murder_pending()
        for conn, due in self._headers_due.copy().items():
            if due < time.monotonic():
                with suppress(OSError):
                    conn.sock.shutdown(socket.SHUT_RDWR)

    def handle_request(self, req: Any, conn: Any) -> bool:
        del self._headers_due[conn]
        if not (length := _awaited_bytes(req)):
            return self._answer(req, conn)
        with SpooledTemporaryFile(IN_MEMORY_BYTES) as spool:
            if not _receive(req, conn.sock, spool, length):
                # Or the main thread would wait for the client to close its end.
                with suppress(OSError):
                    conn.sock.shutdown(socket.SHUT_RDWR)
                return False
            drained, req.body = req.body, Body(spool)
            try:
                return self._answer(req, conn)
            finally:
                req.body = drained

    def _answer(self, req: Any, conn: Any) -> bool:
        with self._line.turn() if unquote(req.path) in CHAT_PATHS else nullcontext() as admitted:
            return self._django.submit(self._run_django, req, conn, admitted).result()

    def _run_django(self, req: Any, conn: Any, admitted: Admission | None) -> bool:
        admission.set(admitted)
        return bool(super().handle_request(req, conn))


def _awaited_bytes(req: Any) -> int:
    """0 for a body that Django will refuse unread."""
    from parley.middleware import most_bytes_read  # Gunicorn imports this module before Django.

    length = req.body.reader.length if isinstance(req.body.reader, LengthReader) else 0
    content_type = dict(req.headers).get("CONTENT-TYPE", "").partition(";")[0].strip().lower()
    return length if length and length <= most_bytes_read(content_type) else 0


def _receive(req: Any, client: socket.socket, spool: IO[bytes], length: int) -> bool:
    """Whether all of it came. Django would take a form that was cut short for a whole one."""
    try:
        if req._expected_100_continue:
            req._expected_100_continue = False
            client.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        client.settimeout(SILENCE_SECONDS)
        shutil.copyfileobj(req.body, spool)
        is_whole = spool.tell() == length
        spool.seek(0)
        client.settimeout(None)
    except OSError as error:
        if error.errno in disk.NO_ROOM:
            with suppress(OSError):
                while req.body.read(2**16):  # A browser reads no answer until it has sent it all.
                    pass
                reason = "The site's disk is full. Reload this page later to send it again."
                util.write_error(client, 503, "Service Unavailable", reason)
        return False
    return is_whole
