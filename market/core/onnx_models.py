"""Small ONNX models in the model folder. Any process loads one; only `fetch` downloads it."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.conf import settings
from filelock import FileLock

from market.core import checksums
from market.core.hub import fetch_file

TOKENIZER = "tokenizer.json"
Loaded = TypeVar("Loaded")

logger = logging.getLogger(__name__)
_loading = threading.Lock()


def is_enabled() -> bool:
    return bool(settings.PARLEY_LOCAL_MODEL != "off")


def load_onnx(folder: Path, graph: str, max_tokens: int) -> tuple[Any, Any]:
    """A model's tokenizer, and its session on one thread: the chat's model needs the cores more."""
    # Imported here: they cost time and memory that most commands have no use for.
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.padding = None
    tokenizer.truncation = Truncation(max_length=max_tokens)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    providers = ["CPUExecutionProvider"]
    return tokenizer.compile(), onnxruntime.InferenceSession(folder / graph, options, providers)


@dataclass(frozen=True)
class OnnxModel(Generic[Loaded]):
    repository: str
    downloads: tuple[str, ...]
    graph: str
    product: str
    """The file that `make` writes. Its presence tells every process that all is ready."""
    make: Callable[[Path, Path], None]
    """Given the folder with the downloads, and where to write a draft of the product."""
    load: Callable[[Path], Loaded]

    @property
    def folder(self) -> Path:
        return Path(settings.PARLEY_MODEL_DIR) / self.repository.replace("/", "--")

    def get(self) -> Loaded | None:
        """None when it is off, damaged or not yet fetched."""
        if not is_enabled():
            return None
        try:
            version = (self.folder / self.product).stat().st_mtime_ns
        except OSError:
            return None
        with _loading:
            loaded: Loaded | None = _load(self, self.folder, version)
        return loaded

    def fetch(self) -> None:
        """Download and prepare what is missing or damaged. Safe to interrupt and to run twice."""
        folder = self.folder
        graph, product = folder / self.graph, folder / self.product
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            if self.get():
                checksums.note_checksum_if_missing(graph)
                return
            if product.exists() or (graph.exists() and checksums.is_damaged(graph)):
                self._forget_downloads()
            for name in self.downloads:
                fetch_file(self.repository, name, folder)
            draft = folder / f"draft{product.suffix}"
            try:
                self.make(folder, draft)
            except Exception:
                self._forget_downloads()  # One of them may be the cause.
                raise
            checksums.note_checksum(graph, content=draft if graph == product else None)
            draft.replace(product)

    def _forget_downloads(self) -> None:
        for name in self.downloads:
            (self.folder / name).unlink(missing_ok=True)


@lru_cache(maxsize=2)
def _load(model: OnnxModel[Any], folder: Path, version: int) -> Any:
    try:
        if checksums.is_damaged(folder / model.graph):
            raise ValueError("the weights do not match their checksum")
        return model.load(folder)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        logger.warning("Cannot load %s from %s (%s).", model.repository, folder, error)
        return None
