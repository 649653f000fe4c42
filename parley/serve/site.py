"""Checks that the site can start, prepares its store, then runs its processes."""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from chat.local import crashes, ipc, progress
from parley import data_dir, paths
from parley.config import HOST_NAME, load_config
from parley.environment import SettingError
from parley.serve.listener import host_names, listen, url_of
from parley.serve.options import Options, parse_options
from parley.serve.supervisor import Child, Supervisor

# -P keeps whatever lies in the operator's current folder from being imported.
CHILD = (sys.executable, "-P", "-m", "parley.serve.child")
ENGINE_BUILD = (sys.executable, "-P", "-m", "bootstrap.background")
"""Only a checkout has it. pip compiles llama.cpp before it installs Parley."""


def main(arguments: list[str]) -> None:
    run_site(parse_options(arguments))


def run_site(options: Options, *, on_prepared: Callable[[str], None] | None = None) -> None:
    """`on_prepared` gets the site's URL once the store is ready, before anything serves it."""
    config = load_config()
    if config.needs_engine and not options.build_engine and find_spec("llama_cpp") is None:
        raise SettingError(
            "The local model needs llama-cpp-python: install it, or set PARLEY_LOCAL_MODEL=off."
        )
    data_dir.create(config.data_dir)
    with listen(options.host, options.port) as listener, data_dir.claim(config.data_dir):
        crashes.forget(config.data_dir)
        progress.forget(config.data_dir)
        hosts = [name for name in host_names(listener, options.host) if HOST_NAME.fullmatch(name)]
        _set_child_environment([*config.allowed_hosts, *hosts])
        supervisor = Supervisor()
        flags = ["--no-demo"] if options.no_demo else []
        if supervisor.run_once(Child("store's set-up", [*CHILD, "prepare_store", *flags])):
            sys.exit(1)
        if on_prepared and not supervisor.stopping:
            on_prepared(url_of(listener))
        fd = listener.fileno()
        children = [
            Child("web server", [*CHILD, "web", str(fd), url_of(listener)], pass_fds=[fd]),
            Child("job runner", [*CHILD, "run_jobs"]),
        ]
        if options.build_engine:
            progress.note(config.data_dir, "engine", "Getting ready to compile llama.cpp")
            build = [*ENGINE_BUILD, str(config.data_dir)]
            children.append(Child("build of llama.cpp", build, may_finish=True))
        if config.local_model != "off":
            children.append(_model_process(config.data_dir))
        try:
            supervisor.keep_running(children)
        finally:
            progress.forget(config.data_dir)


def _model_process(folder: Path) -> Child:
    return Child(
        "model process",
        [*CHILD, "run_model"],
        seems_hung=partial(ipc.is_hung, folder),
        explain_death=partial(crashes.note_death, folder),
    )


def _set_child_environment(hosts: list[str]) -> None:
    os.environ["PARLEY_ALLOWED_HOSTS"] = ",".join(hosts)
    os.environ["PYTHONUNBUFFERED"] = "1"
    # glibc would give each thread its own heap, and keep what a large upload needed.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")
    os.environ["PYTHONPATH"] = paths.python_path()
