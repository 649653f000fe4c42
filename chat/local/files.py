"""From a model's name to a GGUF file and its adapter, downloading and converting once."""

import hashlib
import re
import shutil
from pathlib import Path

from filelock import FileLock

from chat.local.backend import BackendError, Report

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
SHIPPED_ADAPTER = Path(__file__).parent / "adapter" / "smollm2-360m.gguf"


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


def model_file(name: str, folder: Path, quant: str, report: Report = print) -> Path:
    path, target = Path(name).expanduser(), model_path(name, folder, quant)
    label = target.stem.removesuffix(f"-{quant}")
    if not target.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{label}.lock"):
            if not target.exists():
                # Whatever is interrupted stays in this folder, to be taken up by the next run.
                work = folder / f"{label}.partial"
                work.mkdir(exist_ok=True)
                source = path if path.is_dir() else _download(name, work, report)
                _convert(source, work, quant, report).replace(target)
                shutil.rmtree(work)
    return target


def adapter_file(model: str, setting: str) -> Path | None:
    """Our adapter fits the default model alone, named or in a folder of its name."""
    if setting == "off":
        return None
    if setting:
        return Path(setting).expanduser()
    return SHIPPED_ADAPTER if Path(model).name.lower() == Path(DEFAULT_MODEL).name.lower() else None


def _download(name: str, work: Path, report: Report) -> Path:
    # Imported late, like the converter: web workers use this module and need neither.
    from chat.local.download import download_checkpoint

    download_checkpoint(name, work, report)
    return work


def _convert(source: Path, work: Path, quant: str, report: Report) -> Path:
    from chat.local import llama, weights
    from chat.local.cores import usable_cores

    report("Converting the model to GGUF")
    weights.write_model(source, work / "F16.gguf")
    if quant != "F16":
        report(f"Quantising the model to {quant}")
        llama.quantise(work / "F16.gguf", work / f"{quant}.gguf", quant, usable_cores())
    return work / f"{quant}.gguf"
