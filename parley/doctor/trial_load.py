"""Loads the engine, then a model and its adapter if named, and prints each step that worked.

It runs as a process of its own, because a build for another CPU or a damaged file can crash it.
"""

import sys
from contextlib import closing
from pathlib import Path


def main(model_dir: Path, *files: Path) -> None:
    from chat.local.engine.backend import Engine
    from chat.local.engine.kernels import compiled_kernels, usable_instructions

    print("engine", flush=True)
    kernels = compiled_kernels(model_dir) if files else None
    if kernels or not usable_instructions():
        print("kernels", flush=True)
    for step, file in zip(("model", "adapter"), files, strict=False):
        adapter = file if step == "adapter" else None
        with closing(Engine(files[0], adapter, threads=1, kernels=kernels)) as engine:
            if step == "model":
                # Code that this CPU cannot run is met only once there is something to compute.
                engine.prime("Hello.")
        print(step, flush=True)


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:]))
    except Exception as error:
        sys.exit(str(error).partition("\n")[0])
