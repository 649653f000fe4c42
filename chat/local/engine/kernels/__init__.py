"""Our own kernels for llama.cpp on x86, where its own are slow for a few tokens at a time.

They compute the same Q8_0 products and attention, and are compiled once, on first use.
"""

import ctypes
import hashlib
import logging
import os
import shlex
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import llama_cpp

logger = logging.getLogger(__name__)

INSTRUCTIONS = {
    "AVX512_VNNI": ("-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mavx512vnni"),
    "AVX_VNNI": ("-mavxvnni",),
    "AVX2": (),
}
"""The compiler's flags for each set of instructions, by llama.cpp's name for it, best first."""
_FLAGS = (
    *("-std=c++20", "-O3", "-shared", "-fPIC", "-mavx2", "-mfma", "-mf16c", "-mtune=skylake"),
    *("-ffp-contract=fast", "-fno-math-errno", "-fno-trapping-math"),
)
_SOURCES = Path(__file__).parent
_BINDING = Path(llama_cpp.__file__).parent


def usable_instructions() -> list[str]:
    """What llama.cpp itself was compiled to use, which this CPU therefore has."""
    features = llama_cpp.llama_print_system_info().decode()
    if llama_cpp.llama_supports_gpu_offload():
        return []
    return [name for name in INSTRUCTIONS if f" {name} = 1" in features]


def compiled_kernels(folder: Path, instructions: str = "") -> Path | None:
    """The library, made in `folder` unless it is there. Without one, llama.cpp does all."""
    if not (instructions := instructions or next(iter(usable_instructions()), "")):
        return None
    flags = (*_FLAGS, *INSTRUCTIONS[instructions])
    sources = [path.read_bytes() for path in sorted(_SOURCES.glob("[a-z]*.*"))]
    digest = hashlib.sha256(repr((sources, flags, llama_cpp.__version__)).encode()).hexdigest()
    library = folder.resolve() / f"kernels-{digest[:12]}.so"
    # One that does not load is missing, cut short, or from a host with a newer C library.
    with suppress(OSError):
        ctypes.CDLL(str(library))
        return library
    try:
        _compile(flags, library)
        ctypes.CDLL(str(library))
    except (OSError, subprocess.CalledProcessError) as error:
        cause = getattr(error, "stderr", None) or error
        logger.warning("The chat will be slower, since its kernels cannot be used: %s", cause)
        return None
    return library


def _compile(flags: tuple[str, ...], library: Path) -> None:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    ggml = (f"-I{_BINDING.parent / 'include'}", f"-L{_BINDING / 'lib'}", "-lggml-base")
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=library.parent) as work:
        draft = Path(work, library.name)
        command = [*compiler, *flags, str(_SOURCES / "graph.cpp"), *ggml, "-o", str(draft)]
        subprocess.run(command, check=True, capture_output=True, text=True)
        draft.replace(library)


class Kernels:
    """The kernels for one context, with their own copy of up to `size` bytes of its weights."""

    def __init__(self, library: Path, size: int) -> None:
        self._library = ctypes.CDLL(str(library))
        self._library.parley_open.restype = ctypes.c_void_p
        self._library.parley_packed_bytes.restype = ctypes.c_size_t
        self._packed = ctypes.c_void_p(self._library.parley_open(ctypes.c_size_t(size)))
        if not self._packed:
            raise OSError("There is no memory for the model's weights.")

    def attach(self, params: llama_cpp.llama_context_params) -> None:
        callback = llama_cpp.ggml_backend_sched_eval_callback
        params.cb_eval = ctypes.cast(self._library.parley_visit, callback)
        params.cb_eval_user_data = self._packed
        # Only then is attention one node. Its lists of rows would part visitors who share a prompt.
        params.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_ENABLED
        os.environ["LLAMA_KV_ROWS_DISABLE"] = "1"

    @property
    def packed_bytes(self) -> int:
        return int(self._library.parley_packed_bytes(self._packed))

    def close(self) -> None:
        self._library.parley_close(self._packed)
