"""The `parley` command: `serve`, or any of Django's management commands."""

import os
import sys

from parley import __version__
from parley.environment import SettingError

# These read no rows, or are the means of changing the schema by hand.
WITHOUT_STORE = {
    "backup",
    "check",
    "collectstatic",
    "dbshell",
    "diffsettings",
    "doctor",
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
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "parley.settings")
    # NumPy's idle threads would spin on the cores that the model needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    try:
        if arguments in (["--version"], ["version"]):
            # Django would answer with its own.
            print(f"Parley {__version__}")
        elif arguments[:1] == ["serve"]:
            # Imported late, so that the supervisor never holds Django in memory.
            from parley.serve.site import serve

            serve(arguments[1:])
        elif arguments[:1] == ["doctor"]:
            # Not through Django, which a broken set-up may keep from starting.
            from parley.doctor.main import main as doctor

            doctor(arguments[1:])
        elif arguments[:1] == ["mcp"]:
            # A client of some other site, so it needs no settings or store.
            from parley.mcp.main import main as mcp

            mcp(arguments[1:])
        else:
            manage(arguments)
    except SettingError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def manage(arguments: list[str]) -> None:
    import django
    from django.core.management import execute_from_command_line, get_commands

    django.setup()
    from parley import store

    command = arguments[0] if arguments else "help"
    wants_help = bool({"-h", "--help"} & set(arguments))
    if command in get_commands() and command not in WITHOUT_STORE and not wants_help:
        store.migrate()
        if command == "import_listings":
            store.open_store(demo=False)
    execute_from_command_line(["parley", *arguments])
