"""From a model's name to a GGUF file and its adapter, downloading and converting once."""

import hashlib
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from chat.local.backend import BackendError, Report
from chat.local.weights.download import download_checkpoint
from market.core.checksums import is_damaged, note_checksum, note_checksum_if_missing

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
SHIPPED_ADAPTER = Path(__file__).parents[1] / "adapter" / "smollm2-360m.gguf"
DEFAULT_WEIGHTS = "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"
"""The SHA-256 of the model.safetensors that the shipped adapter was trained on."""


def model_path(name: str, folder: Path, quant: str) -> Path:
    """Where the model is or will be. `name` is a Hugging Face name, a folder or a .gguf file."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        stamps = [(str(f), f.stat().st_mtime_ns) for f in sorted(path.resolve().iterdir())]
        label = f"{path.resolve().name}-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:8]}"
    elif re.fullmatch(r"\w[\w.-]*/[\w.-]+", name) and path.suffix != ".gguf":
        label = name.replace("/", "--")
    else:
        raise BackendError(f"{name} is not a .gguf file, a folder or a Hugging Face name.")
    return folder / f"{label}-{quant}.gguf"


def model_file(
    name: str,
    folder: Path,
    quant: str,
    report: Report = print,
    wait_for_engine: Callable[[], None] = lambda: None,
) -> Path:
    """The download needs no llama.cpp, so it goes ahead while that is still compiling."""
    path, target = Path(name).expanduser(), model_path(name, folder, quant)
    label = target.stem.removesuffix(f"-{quant}")
    if target == path:
        if is_damaged(path):
            raise BackendError(f"{path} does not match {path.name}.sha256. Fetch it again.")
        return path
    if target.exists() and is_damaged(target):
        with FileLock(folder / f"{label}.lock"):
            if target.exists() and is_damaged(target):
                report(f"{target.name} is damaged, so it is being made again")
                target.unlink()
    if not target.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{label}.lock"):
            if not target.exists():
                # Whatever is finished stays in this folder, to be taken up by the next run.
                work = folder / f"{label}.partial"
                work.mkdir(exist_ok=True)
                for leftover in work.rglob("*.incomplete"):  # Of a download that was killed.
                    leftover.unlink()
                source = path if path.is_dir() else download_checkpoint(name, work, report)
                wait_for_engine()
                converted = _convert(source, work, quant, report)
                _source_note(target).write_text(weights_digest(source), encoding="ascii")
                note_checksum(target, content=converted)
                converted.replace(target)
                shutil.rmtree(work)
    note_checksum_if_missing(target)
    return target


def adapter_file(model: str, setting: str) -> Path | None:
    """Our adapter fits the default model alone, named or in a folder of its name."""
    if setting == "off":
        return None
    if setting:
        return Path(setting).expanduser()
    return SHIPPED_ADAPTER if Path(model).name.lower() == Path(DEFAULT_MODEL).name.lower() else None


def check_fit(model: Path, adapter: Path | None) -> None:
    """llama.cpp applies an adapter to any weights of its shape, and the replies are then wrong.

    A .gguf file that was converted elsewhere says nothing of its source, so it is taken on trust.
    """
    note = _source_note(model)
    if adapter != SHIPPED_ADAPTER or not (model.exists() and note.exists()):
        return
    if (digest := note.read_text(encoding="ascii", errors="replace")) != DEFAULT_WEIGHTS:
        raise BackendError(
            f"Parley's adapter was trained on other weights than those in {model}: their SHA-256"
            f" begins {digest[:12]}, not {DEFAULT_WEIGHTS[:12]}. Delete that file to make it again,"
            " or set PARLEY_LOCAL_ADAPTER to off or to an adapter for these weights."
        )


def weights_digest(checkpoint: Path) -> str:
    """The SHA-256 of a folder's safetensors files, one after another."""
    digest = hashlib.sha256()
    for path in sorted(checkpoint.glob("*.safetensors")):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _source_note(model: Path) -> Path:
    return model.with_suffix(".source")


def _convert(source: Path, work: Path, quant: str, report: Report) -> Path:
    # Imported late: web workers use this module and need neither.
    from chat.local.engine import llama
    from chat.local.engine.cores import usable_cores
    from chat.local.weights import conversion

    report("Converting the model to GGUF")
    conversion.write_model(source, work / "F16.gguf")
    if quant != "F16":
        report(f"Quantising the model to {quant}")
        llama.quantise(work / "F16.gguf", work / f"{quant}.gguf", quant, usable_cores())
    return work / f"{quant}.gguf"
