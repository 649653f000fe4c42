"""Loads the engine, then a model and its adapter if named, and prints each step that worked.

It runs as a process of its own, because a build for another CPU or a damaged file can crash it.
"""

import sys
from contextlib import closing
from pathlib import Path


def main(files: list[str]) -> None:
    from chat.local.engine.backend import Engine

    print("engine", flush=True)
    for step, file in zip(("model", "adapter"), files, strict=False):
        adapter = Path(file) if step == "adapter" else None
        with closing(Engine(Path(files[0]), adapter, threads=1)) as engine:
            if step == "model":
                # Code that this CPU cannot run is met only once there is something to compute.
                engine.prime("Hello.")
        print(step, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Exception as error:
        sys.exit(str(error).partition("\n")[0])
