"""Gunicorn's master. It loads the site once, and the workers share that memory."""

from typing import Any

from gunicorn.app.base import BaseApplication

from parley.config import load_config
from parley.serve.supervisor import STOP_WITHIN


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: dict[str, object]) -> None:
        self._settings = settings
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        from parley.wsgi import application

        return application


def run(*, listener: int, url: str) -> None:
    def get_ready(worker: Any) -> None:
        from market import search  # Django is set up only now.

        search.warm_up()
        if worker.age == 1:
            print(f"Parley is serving at {url}", flush=True)

    config = load_config()
    WebServer(
        {
            "bind": f"fd://{listener}",
            "worker_class": "parley.serve.worker.Worker",
            "workers": config.workers,
            "threads": config.threads,
            "timeout": 120,
            "graceful_timeout": int(STOP_WITHIN) - 1,
            # Longer than the minute for which proxies usually keep an idle connection.
            "keepalive": 75,
            # Django alone decides, from PARLEY_TRUSTED_PROXIES, which headers to believe.
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
            "loglevel": "warning",
            "preload_app": True,
            "post_worker_init": get_ready,
        }
    ).run()
