"""What the supervisor starts: the web server or a management command, tied to its life."""

import os
import signal
import sys
import threading


def die_with_supervisor() -> None:
    """Standard input closes when the supervisor is gone, even if it was killed outright."""

    def watch() -> None:
        while os.read(0, 1):
            pass
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()


def main() -> None:
    die_with_supervisor()
    if sys.argv[1] == "web":
        from parley.serve.web import run

        run(listener=int(sys.argv[2]), url=sys.argv[3])
    else:
        from parley import cli

        cli.main()


if __name__ == "__main__":
    main()
