"""The built-in engine, its files, and the machine that it has to run on."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from chat.local import crashes, progress
from chat.local.backend import BackendError
from chat.local.engine.cores import MAX_THREADS, usable_cores
from chat.local.weights.files import DEFAULT_MODEL, adapter_file, check_fit, model_path
from market.core.checksums import is_damaged
from parley import data_dir, paths
from parley.config import Config
from parley.doctor.configuration import cannot_write, nearest_folder
from parley.doctor.findings import (
    SERVE,
    Finding,
    Findings,
    clause,
    counted,
    fault,
    ok,
    size,
    warning,
)

FETCH_BYTES = 2 * 10**9
"""The default model's checkpoint, its conversion and the quantised file, side by side."""
WORKER_BYTES = 180 * 10**6
BASE_BYTES = 450 * 10**6
LOAD_SECONDS = 300
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def check_engine(config: Config) -> Findings:
    if data_dir.is_claimed(config.data_dir) and progress.line_of(config.data_dir, "engine"):
        yield warning("./run is still building llama.cpp.", "Wait for it.")
        return
    model = _model(config)
    adapter = adapter_file(config.local_model or DEFAULT_MODEL, config.local_adapter)
    files = [file for file in (model, adapter) if file] if model.exists() else []
    try:
        check_fit(model, adapter)
    except BackendError as error:
        yield fault(str(error))
        return
    if files and is_damaged(model):
        text = f"The model {model} is damaged: it does not match its checksum."
        yield fault(text, _replacing(model, config))
        return
    loaded, reason, status = _trial_load(config.model_dir, files)
    if status in (-signal.SIGILL, -signal.SIGKILL):
        yield fault(f"A trial of the engine died: {reason}.", crashes.cause_of(status).advice)
    elif "engine" not in loaded:
        build = "Install it again on this machine" if paths.INSTALLED else "./run builds it"
        advice = f"{build}, which needs a C++ compiler. PARLEY_LOCAL_URL does without it."
        yield fault(f"llama-cpp-python cannot be loaded: {reason}.", advice)
    elif not files:
        yield _missing_model(config)
    elif "model" not in loaded:
        advice = _replacing(model, config)
        yield fault(f"The model {model} is damaged or not supported: {reason}.", advice)
    elif adapter and "adapter" not in loaded:
        advice = "Set PARLEY_LOCAL_ADAPTER to one trained for this model, or unset it."
        yield fault(f"The adapter {adapter} does not fit the model: {reason}.", advice)
    elif adapter:
        yield ok(f"llama.cpp loads {model.name} with the adapter {adapter.name}.")
    else:
        yield warning(
            f"llama.cpp loads {model.name}, but without an adapter small models misread much.",
            "Use the default model with its adapter, or train one (docs/training.md).",
        )
    if "model" in loaded and "kernels" not in loaded:
        yield warning(
            "Parley's kernels cannot be compiled, so the chat is several times slower.",
            f"Install a C++ compiler, and let Parley write to {config.model_dir}.",
        )


def check_machine(config: Config) -> Findings:
    cores, memory = usable_cores(), _memory()
    needed = BASE_BYTES + config.workers * WORKER_BYTES
    if config.needs_engine and _model(config).exists():
        needed += _model(config).stat().st_size
    if memory < needed:
        yield warning(
            f"Parley needs about {size(needed)} of memory, and there is {size(memory)}.",
            "Add memory, lower PARLEY_WORKERS, or use a smaller model.",
        )
    elif config.needs_engine and cores < config.local_threads and cores < MAX_THREADS:
        yield warning(
            f"PARLEY_LOCAL_THREADS is {config.local_threads}, with {counted(cores, 'core')} to run"
            " on. That makes the model many times slower.",
            "Unset it.",
        )
    elif config.needs_engine and cores < 2:
        yield warning("The model and the pages share one core.", "Give Parley two or more.")
    else:
        more = " or more" if cores == MAX_THREADS else ""
        yield ok(f"{counted(cores, 'core')}{more} and {size(memory)} of memory are enough.")


def _model(config: Config) -> Path:
    return model_path(config.local_model or DEFAULT_MODEL, config.model_dir, config.local_quant)


def _replacing(model: Path, config: Config) -> str:
    if str(model) == config.local_model:
        return "Fetch the file again, or correct PARLEY_LOCAL_MODEL."
    return f"Delete it, and {SERVE} makes it again."


def _missing_model(config: Config) -> Finding:
    folder = nearest_folder(config.model_dir)
    text = f"{config.local_model or DEFAULT_MODEL} is not in {config.model_dir} yet"
    if (free := shutil.disk_usage(folder).free) < FETCH_BYTES:
        advice = f"Free {size(FETCH_BYTES)}, or set another PARLEY_MODEL_DIR."
        return fault(f"{text}, and only {size(free)} is free there.", advice)
    if reason := cannot_write(folder):
        return fault(f"{text}, and cannot be put there: {reason}.", "Set another PARLEY_MODEL_DIR.")
    return warning(
        f"{text}.", f"{SERVE} fetches and converts it; until then the chat only searches."
    )


def _trial_load(model_dir: Path, files: list[Path]) -> tuple[list[str], str, int]:
    """The steps that worked, why the next did not, and the trial's exit status."""
    trial = subprocess.run(
        [sys.executable, "-P", "-m", "parley.doctor.trial_load", model_dir, *files],
        env=os.environ | {"PYTHONPATH": paths.python_path()},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=LOAD_SECONDS,
    )
    reason = clause(trial.stderr.strip().rpartition("\n")[2])
    if trial.returncode < 0:
        reason = crashes.cause_of(trial.returncode).clause
    return trial.stdout.split(), reason, trial.returncode


def _memory() -> int:
    limits = [psutil.virtual_memory().total]
    for path in filter(os.path.exists, _MEMORY_LIMITS):
        if (limit := Path(path).read_text().strip()).isdigit():
            limits.append(int(limit))
    return int(min(limits))
