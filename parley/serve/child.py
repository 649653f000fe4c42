"""What the supervisor starts: the web server or a management command, tied to its life."""

import os
import signal
import sys
import threading

from parley.collector import loading_for_good, spare_the_collector
from parley.environment import SettingError


def die_with_supervisor() -> None:
    """Standard input closes when the supervisor is gone, even if it was killed outright."""

    def watch() -> None:
        while os.read(0, 1):
            pass
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()


def run_command(arguments: list[str]) -> None:
    """Without manage.py's system checks, which would keep every view in this process's memory."""
    import django
    from django.core.management import CommandError, call_command

    try:
        with loading_for_good():
            django.setup()
        call_command(*arguments)
    except (SettingError, CommandError) as error:
        sys.exit(str(error))


def main() -> None:
    spare_the_collector()
    die_with_supervisor()
    if sys.argv[1] == "web":
        from parley.serve.web import run

        run(listener=int(sys.argv[2]), url=sys.argv[3])
    else:
        if sys.argv[1] == "run_jobs":
            os.nice(10)  # So that embedding a large import never slows the chat.
        run_command(sys.argv[1:])


if __name__ == "__main__":
    main()
