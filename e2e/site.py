"""A real `parley serve` in a throw-away folder, for the end-to-end suites and the benchmarks."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
from filelock import FileLock

from parley import data_dir

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
TEMPLATES_VARIABLE = "SITE_TEMPLATES"
"""Names a folder where sites leave a migrated database and the model's cached prompt for later
ones, whose start is mostly those two."""
T = TypeVar("T")

# The site is on this machine, whatever proxy the environment names.
_http = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class SiteError(Exception):
    pass


class Site:
    """
    Serves for the length of a `with` block:

        with Site({"PARLEY_LOCAL_MODEL": "off"}, demo=False) as site:
            site.manage("import_listings", "catalog.csv", "--seller", "shop")

    Of the caller's own settings only PARLEY_MODEL_DIR is inherited, so the local model is the
    default one and hosted is off unless `env` says otherwise. With `staging`, it is a staging site.
    """

    def __init__(
        self, env: Mapping[str, str] | None = None, *, demo: bool = True, staging: bool = False
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="parley-site-")
        self._log = Path(self._folder.name) / "serve.log"
        self._demo = demo
        self._staging = staging
        self.process: subprocess.Popen[bytes] | None = None
        self.command: list[str | Path] = [sys.executable, MANAGE]
        self.url = ""
        shared = os.environ.get(TEMPLATES_VARIABLE)
        self.templates = Path(shared) if shared else None
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name == "PARLEY_MODEL_DIR"
            or not name.startswith(("PARLEY_", "DJANGO_", "DATABASE_"))
        }
        self.env |= {"PARLEY_DATA_DIR": f"{self._folder.name}/data", "PARLEY_ENV_FILE": "off"}
        self.env |= env or {}
        self.data_dir = Path(self.env["PARLEY_DATA_DIR"])

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> None:
        """Returns once pages are served. The model may still be loading."""
        self.take_templates()
        verb, env = ["serve"], self.env
        if self._staging:
            verb = ["staging", "--data-dir", str(self.data_dir)]
            env = env | {"PARLEY_DATA_DIR": f"{self._folder.name}/unused"}
        port = self.url.split(":")[-1] or "0"
        command = [*self.command, *verb, "--port", port]
        earlier = len(self.log())
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                command if self._demo else [*command, "--no-demo"],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

        def announced() -> re.Match[str] | None:
            if "The web server exited" in (log := self.log()[earlier:]):
                raise SiteError(f"The web server cannot start:\n{log}")
            return re.search(r"Parley is serving at (\S+)\n", log)

        self.url = self.wait_until(announced, "the site to start")[1]

    def take_templates(self) -> None:
        """Starting does this. Before that, it spares a command the migrations."""
        if not (templates := self.templates):
            return
        template, own = templates / data_dir.DATABASE, self.data_dir / data_dir.DATABASE
        is_new = not self.data_dir.exists() and not self.env.get("DATABASE_URL")
        with FileLock(templates / "lock"):
            if is_new and template.exists():
                data_dir.create(self.data_dir)
                shutil.copyfile(template, own)
            elif is_new:
                # Any command that reads the store migrates it, and leaves it new.
                migrate = [sys.executable, str(MANAGE), "clearsessions"]
                subprocess.run(migrate, env=self.env, check=True, capture_output=True)
                shutil.copyfile(own, template)
            has_model = self.env.get("PARLEY_LOCAL_MODEL") != "off"
            if has_model and self.data_dir.exists() and not _prompt_bytes(self.data_dir):
                _copy_prompt(templates, self.data_dir)

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(30)
            finally:
                self.process.kill()
                self.process = None

    def kill(self) -> None:
        """Ends every process of the site at once, with no chance to tidy up."""
        assert self.process
        supervisor = psutil.Process(self.process.pid)
        for process in [supervisor, *supervisor.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self.stop()

    def child(self, name: str) -> psutil.Process | None:
        """The supervisor's child of this name, such as "web" or "run_model"."""
        assert self.process
        for process in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.Error):
                if name in process.cmdline():
                    return process
        return None

    def restart(self, env: Mapping[str, str] | None = None) -> None:
        """Keeps the store and the URL."""
        self.stop()
        self.env |= env or {}
        self.start()

    def close(self) -> None:
        self.stop()
        if self.templates:
            with FileLock(self.templates / "lock"):
                _copy_prompt(self.data_dir, self.templates)
        self._folder.cleanup()

    def manage(
        self, *arguments: str | Path, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Runs a command on this site's store, whether or not it is being served."""
        result = subprocess.run(
            [*self.command, *arguments],
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if check and result.returncode:
            raise SiteError(f"{arguments} exited with {result.returncode}:\n{result.stderr}")
        return result

    def get(self, path: str) -> Any:
        """The JSON at that path."""
        with _http.open(self.url + path, timeout=60) as response:
            return json.load(response)

    def say(
        self, message: str, conversation: str | None = None, viewing: int | None = None
    ) -> dict[str, Any]:
        fields = {"message": message, "conversation": conversation, "viewing": viewing}
        body = json.dumps(fields).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/api/v1/chat", body, headers)
        with _http.open(request, timeout=60) as response:
            return dict(json.load(response))

    def status(self) -> dict[str, Any]:
        return dict(self.get("/api/v1/status"))

    def wait_until_warm(self, timeout: float = 900) -> dict[str, Any]:
        """Until the model, if any, has read the catalog and every listing is indexed."""

        def warm() -> dict[str, Any] | None:
            status = self.status()
            if status["local"]["state"] == "error":
                raise SiteError(f"The local model failed: {status['local']}\n{self.log()}")
            ready = status["local"]["state"] in ("warm", "off") and not status["search"]["pending"]
            return status if ready else None

        return self.wait_until(warm, "the site to be warm", timeout)

    def wait_until(self, check: Callable[[], T | None], what: str, timeout: float = 180) -> T:
        began = time.monotonic()
        while not (found := check()):
            if self.process and self.process.poll() is not None:
                raise SiteError(f"The site exited while waiting for {what}:\n{self.log()}")
            if (waited := time.monotonic() - began) > timeout:
                raise SiteError(f"Gave up waiting for {what}:\n{self.log()}")
            # Asking takes the site's time, so it grows rarer.
            time.sleep(min(0.05 + waited / 20, 0.5))
        return found

    def log(self) -> str:
        """All that the site's processes have printed."""
        return self._log.read_text(errors="replace") if self._log.exists() else ""


def _copy_prompt(source: Path, target: Path) -> None:
    """The longer one stays: the model uses as much of it as fits, and reads the rest."""
    if _prompt_bytes(source) > _prompt_bytes(target):
        for path in target.glob("prefix-*"):
            path.unlink()
        for path in source.glob("prefix-*"):
            shutil.copy(path, target)


def _prompt_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("prefix-*.bin"))
