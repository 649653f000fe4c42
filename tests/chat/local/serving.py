import threading
from contextlib import contextmanager

from chat.local import ipc


@contextmanager
def served(data_dir, respond):
    """Puts a function behind the model process's socket."""
    with ipc.listen(data_dir, respond) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
