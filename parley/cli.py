"""The `parley` command: `serve`, or any of Django's management commands."""

import os
import sys
from importlib import import_module

from parley import __version__
from parley.collector import loading_for_good, spare_the_collector
from parley.environment import SettingError

# Each has a management command as well, only so that `parley help` lists it.
WITHOUT_DJANGO = {
    "serve": "parley.serve.site",  # The supervisor need not hold Django in memory.
    "staging": "parley.staging.main",  # It chooses the settings.
    "doctor": "parley.doctor.main",  # A broken set-up may keep Django from starting.
    "mcp": "parley.mcp.main",  # A client of some other site, with no settings or store.
}
# These read no rows, or are the means of changing the schema by hand.
WITHOUT_STORE = {
    "backup",
    "check",
    "collectstatic",
    "dbshell",
    "diffsettings",
    "findstatic",
    "llama_server",
    "makemigrations",
    "migrate",
    "mock_hosted",
    "restore",
    "sendtestemail",
    "showmigrations",
    "sqlmigrate",
}


def main() -> None:
    spare_the_collector()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "parley.settings")
    # NumPy's idle threads would spin on the cores that the model needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        match sys.argv[1:]:
            case ["--version" | "version"]:
                print(f"Parley {__version__}")
            case ["help", name] if name in WITHOUT_DJANGO:
                import_module(WITHOUT_DJANGO[name]).main(["--help"])
            case [name, *arguments] if name in WITHOUT_DJANGO:
                import_module(WITHOUT_DJANGO[name]).main(arguments)
            case arguments:
                manage(arguments)
    except SettingError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def manage(arguments: list[str]) -> None:
    import django
    from django.core.management import execute_from_command_line, get_commands

    with loading_for_good():
        django.setup()
    from parley import store

    command = arguments[0] if arguments else "help"
    wants_help = bool({"-h", "--help"} & set(arguments))
    if command in get_commands() and command not in WITHOUT_STORE and not wants_help:
        store.migrate()
        if command == "import_listings":
            store.open_store(demo=False)
    execute_from_command_line(["parley", *arguments])
